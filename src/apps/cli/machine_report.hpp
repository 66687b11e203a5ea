#pragma once

namespace stereoscope {

/// What was found, chosen and left out. It names no user, host or path, so it can go into a bug
/// report as it is.
void print_machine(bool as_json);

}  // namespace stereoscope
