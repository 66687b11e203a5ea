#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/immovable.hpp"
#include "image/surface.hpp"

namespace stereoscope {

/// The disparities that are searched: left x minus right x, or y in a vertical rig.
struct DisparityRange {
  static constexpr int most_count = 512;

  int least = 0;  ///< May be negative.
  int count = 128;

  bool operator==(const DisparityRange&) const = default;
};

struct MatchSetup {
  static constexpr int most_side = 16384;

  ImageFormat format;  ///< Of both eyes' rectified pictures.
  DisparityRange range;
  bool vertical = false;
  bool fill = false;  ///< Doubtful pixels get a value too, with confidence 0.
  /// We warped the pictures, so black at their edges is no part of the scene, even for `fill`.
  bool warped = false;
  /// Nearer points have lower disparities, as where the right camera stands to the left.
  bool reversed = false;
  /// For CUDA's costs. A larger pair is matched in bands of rows, with the same result.
  std::size_t most_cost_bytes = std::size_t{3} << 30;
};

/// All in the matcher's kind of memory, with no padding. The results are for the left picture.
struct MatchImages {
  const std::uint8_t* left = nullptr;
  const std::uint8_t* right = nullptr;
  float* disparity = nullptr;          ///< In pixels; infinity where unknown.
  std::uint8_t* confidence = nullptr;  ///< 0 where unknown or filled in, and else 1 to 255.
};

/// Dense disparity for pairs of one format. It takes all its memory when it is made.
class Matcher : Immovable {
 public:
  /// The CPU's blocks. CUDA's only queues work, on the queue that it was made with.
  virtual void match(const MatchImages& images) = 0;
  [[nodiscard]] virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<Matcher> make_cpu_matcher(const MatchSetup& setup);

/// One standard deviation of a disparity that has this confidence, in pixels.
double disparity_uncertainty(std::uint8_t confidence);

struct SceneRange {
  DisparityRange range;  ///< Of the most count if the scene needs that, or more.
  double matched_share = 0;
};

/// The range that holds this pair's scene, with a margin, from a reduced copy. Nothing if too
/// little of it matches. It looks on both sides of zero, so exchanged eyes show, but takes a few
/// matches beyond the disparity `at_infinity` for wrong ones. Blocks.
std::optional<SceneRange> find_disparity_range(const ImageView& left, const ImageView& right,
                                               bool vertical, double at_infinity = 0);

}  // namespace stereoscope
