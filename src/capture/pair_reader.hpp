#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/frame.hpp"
#include "formats/frame_file.hpp"

namespace stereoscope {

struct EyeInfo {
  RawFormat format;
  std::size_t offset = 0;  ///< Of its first sample, in a pair's buffer.
  std::string container;
  std::optional<FileLevels> levels;
};

struct SourceInfo {
  std::vector<EyeInfo> eyes;  ///< Left, then right; or a lone camera.
  std::size_t buffer_bytes = 0;
  std::size_t pairs = 0;
  std::size_t unpaired_frames = 0;
  std::optional<double> fps;  ///< Its own rate, if it has one.
  std::string calibration;    ///< Its own, as text, if it has one.

  /// Gives an eye a part of the buffer to itself.
  void add_eye(EyeInfo eye) {
    constexpr std::size_t alignment = 256;
    eye.offset = buffer_bytes;
    buffer_bytes += round_up(eye.format.frame_bytes(), alignment);
    eyes.push_back(std::move(eye));
  }
};

/// Pairs that can be read in any order, by one thread at a time.
class PairReader : Immovable {
 public:
  [[nodiscard]] virtual const SourceInfo& info() const = 0;

  /// Reads into a buffer of `info().buffer_bytes`. Throws if this pair is damaged.
  FramePair read(std::size_t index, const BufferLease& buffer) {
    fill(index, buffer.data());
    FramePair pair{.index = index};
    for (std::size_t eye = 0; eye < info().eyes.size(); ++eye) {
      pair.eyes.at(eye) = {buffer, info().eyes[eye].offset, info().eyes[eye].format};
    }
    return pair;
  }

 private:
  virtual void fill(std::size_t index, std::uint8_t* buffer) = 0;
};

}  // namespace stereoscope
