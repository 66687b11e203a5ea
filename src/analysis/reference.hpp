#pragma once

#include <array>

#include "core/mode.hpp"
#include "core/raw_format.hpp"

// What every engine should produce, written plainly in double precision from the published
// filters. It shares no pixel maths with them; the tests and the benchmark check against it.
namespace stereoscope {

/// The red, green and blue at a source position, from 0 to 1. The frame must not be packed.
std::array<double, 3> reference_colour(const RawView& raw, Demosaic method, double x, double y);

}  // namespace stereoscope
