#pragma once

#include <string>

#include "io/frames/frame_file.hpp"

namespace stereoscope {

/// Frames that must be decoded, and that may have an orientation tag. They are read as stored.
class PictureFrames : public FrameFile {
 public:
  /// Decodes nothing.
  virtual Size size() = 0;
  /// The EXIF tag, from 1 (upright) to 8.
  virtual int orientation(std::size_t index) = 0;
  /// A warning about the frame last read; usually empty.
  [[nodiscard]] virtual std::string doubt() const { return {}; }
};

}  // namespace stereoscope
