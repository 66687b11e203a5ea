#pragma once

#include <cstddef>
#include <cstdint>

#include "compute/cpu/cpu_blend.hpp"

// Two steps for which the compiler does not find the fast form. Each does nothing and gives false
// on a processor without AVX2.
namespace stereoscope::avx2 {

/// From planes of `count` reds, greens and blues to four floats a pixel. `count` is a multiple
/// of 8.
bool interleave(const float* planes, std::ptrdiff_t count, float* out);

/// As `blend_row`, for 8 bits.
bool blend_row(const float* box, std::ptrdiff_t pitch, const Taps& taps, std::uint8_t* out);

}  // namespace stereoscope::avx2
