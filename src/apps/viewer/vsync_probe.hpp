#pragma once

#include <optional>

namespace stereoscope {

/// Whether swaps wait for the display's refresh when asked to; nothing if they are too slow to
/// tell. Shows a small window for about half a second, so no other may be open.
std::optional<bool> probe_vsync();

}  // namespace stereoscope
