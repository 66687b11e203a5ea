#pragma once

#include <optional>

#include "apps/start/screen.hpp"
#include "io/frames/headerless_error.hpp"

namespace stereoscope {

/// Shows the likely readings of a file that could not be opened, and gives the user's choice.
/// Nothing if the user leaves. `trouble` is shown with them.
std::optional<Reading> choose_reading(Screen& screen, const HeaderlessError& refusal,
                                      std::string trouble, const std::stop_token& stop);

}  // namespace stereoscope
