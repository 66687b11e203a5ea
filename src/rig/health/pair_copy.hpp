#pragma once

#include <array>
#include <vector>

#include "image/frame.hpp"

namespace stereoscope::health {

/// A copy of a pair's bytes, which holds no buffer of a pool.
class PairCopy {
 public:
  void assign(const FramePair& pair) {
    for (std::size_t eye = 0; eye < max_eyes && pair.eyes.at(eye).buffer; ++eye) {
      const RawView frame = pair.eyes.at(eye).view();
      formats_.at(eye) = frame.format;
      bytes_.at(eye).assign(frame.data, frame.data + frame.format.used_bytes());
    }
  }

  [[nodiscard]] RawView view(std::size_t eye) const {
    return {bytes_.at(eye).data(), formats_.at(eye)};
  }

 private:
  std::array<RawFormat, max_eyes> formats_;
  std::array<std::vector<std::uint8_t>, max_eyes> bytes_;
};

}  // namespace stereoscope::health
