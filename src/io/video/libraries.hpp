#pragma once

#include "base/optional_parts.hpp"

namespace stereoscope {

/// As `why_missing`, but FFmpeg and GStreamer must also load on this machine.
std::string why_unusable(OptionalPart part);
/// Throws, naming `source`, if that part is unusable.
void require_part(OptionalPart part, std::string_view source);

}  // namespace stereoscope
