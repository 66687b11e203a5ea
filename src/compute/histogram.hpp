#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/immovable.hpp"
#include "base/portable.hpp"
#include "image/raw_format.hpp"

namespace stereoscope {

inline constexpr int histogram_bins = 256;

struct ChannelCounts {
  std::array<std::uint32_t, histogram_bins> bins;  ///< Equal steps from 0 to white.
  unsigned long long sum;                          ///< The type that CUDA's atomics take.
  unsigned long long clipped;                      ///< Samples at or above white.

  bool operator==(const ChannelCounts&) const = default;
};

/// Raw samples, counted for red, green and blue, or for mono alone.
struct Histogram {
  RawFormat format;
  std::array<ChannelCounts, 3> counts{};

  [[nodiscard]] std::size_t channels() const { return format.pattern == Pattern::mono ? 1 : 3; }
  [[nodiscard]] std::string_view channel_name(std::size_t channel) const;
  /// The lowest sample value in the fullest bin.
  [[nodiscard]] int peak(std::size_t channel) const;
  [[nodiscard]] double mean(std::size_t channel) const;
  [[nodiscard]] double clipped_share(std::size_t channel) const;
};

STEREOSCOPE_PORTABLE int bin_of(int sample, int white) {
  return sample > white ? histogram_bins - 1 : sample * histogram_bins / (white + 1);
}

/// The channel of sample `index` in row `y`.
STEREOSCOPE_PORTABLE int channel_of(Pattern pattern, int index, int y) {
  if (!is_mosaic(pattern)) return pattern == Pattern::rgb ? index % 3 : 0;
  return ((index ^ red_column(pattern)) & 1) + ((y ^ red_row(pattern)) & 1);
}

Histogram count_samples(const RawView& frame);

/// Histograms of frames, in the order submitted. Each is ready as soon as its own frame is done.
class HistogramQueue : Immovable {
 public:
  static constexpr std::size_t capacity = 128;

  /// The frame must last until its result is taken; at most `capacity` may be waiting.
  virtual void submit(const RawView& frame) = 0;
  /// The oldest result, if it is ready. Does not block.
  virtual std::optional<Histogram> poll() = 0;
  /// Blocks for the oldest result; there must be one.
  virtual Histogram wait() = 0;
};

std::unique_ptr<HistogramQueue> make_cpu_histogram_queue();

}  // namespace stereoscope
