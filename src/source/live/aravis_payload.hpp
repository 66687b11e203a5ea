#pragma once

#include "source/live/aravis.hpp"

namespace stereoscope::aravis {

/// What a buffer that has come back holds.
struct Payload {
  enum class Kind { image, damaged, too_short, no_image, other_format };

  Kind kind = Kind::damaged;
  std::size_t offset = 0;  ///< Of the image, in the buffer.
  RawFormat format;
};

/// `state` and `pixel_code` are what the camera was set to.
Payload find_image(ArvBuffer* buffer, const CameraState& state, ArvPixelFormat pixel_code,
                   bool gige);

}  // namespace stereoscope::aravis
