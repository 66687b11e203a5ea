#pragma once

#include <optional>
#include <string>
#include <string_view>

// The unit of a calibration's baseline, as a number of metres.
namespace stereoscope {

/// From "m", "cm", "mm", those names in full, or a length such as "108mm".
std::optional<double> parse_unit(std::string_view text);

/// The shortest text that `parse_unit` reads: "mm" or "108mm".
std::string unit_name(double metres);

}  // namespace stereoscope
