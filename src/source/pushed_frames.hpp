#pragma once

#include <functional>
#include <stereoscope/capture.hpp>

#include "source/pair_reader.hpp"

namespace stereoscope {

/// Copies the rows of a frame of this format, which lie `from_stride` bytes apart at `from`.
void copy_frame(const RawFormat& format, const void* from, std::ptrdiff_t from_stride,
                std::uint8_t* to);

/// The frames that a program hands over itself.
class PushedFrames final : public PairReader {
 public:
  PushedFrames(const FrameFormat& frames, const Options& options);

  /// Lays out `frame`, which is `left` or `right` of `copy`, in host memory as `format` says.
  using Copier = std::function<void(const void* frame, std::uint8_t* to)>;

  /// Without a `copier`, the frames are in host memory, as `format` says.
  FramePair copy(const void* left, const void* right, const BufferLease& buffer,
                 const Copier& copier = {});
  [[nodiscard]] const RawFormat& format() const { return format_; }

 private:
  void fill(std::size_t index, std::uint8_t* buffer) override;

  RawFormat format_;            ///< Of a frame as it is pushed.
  std::optional<Split> split_;  ///< If that holds both eyes.
  std::array<const void*, max_eyes> frames_{};
  Copier copier_;
  std::size_t count_ = 0;
};

}  // namespace stereoscope
