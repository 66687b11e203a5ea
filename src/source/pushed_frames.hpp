#pragma once

#include <stereoscope/capture.hpp>

#include "source/pair_reader.hpp"

namespace stereoscope {

/// The frames that a program hands over itself.
class PushedFrames final : public PairReader {
 public:
  PushedFrames(const FrameFormat& frames, const Options& options);

  FramePair copy(const void* left, const void* right, const BufferLease& buffer);

 private:
  void fill(std::size_t index, std::uint8_t* buffer) override;

  RawFormat format_;            ///< Of a frame as it is pushed.
  std::optional<Split> split_;  ///< If that holds both eyes.
  std::array<const void*, max_eyes> frames_{};
  std::size_t count_ = 0;
};

}  // namespace stereoscope
