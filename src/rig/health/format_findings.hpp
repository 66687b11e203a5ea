#pragma once

#include <cstdint>
#include <span>

#include "image/raw_format.hpp"
#include "rig/health/finding.hpp"

namespace stereoscope::health {

/// What gave a frame its format, and so what can change it.
enum class FormatSource { options, header, camera };

/// Whether another stride, packing or depth fits a frame's bytes clearly better than `format`.
/// The bytes need not be a whole frame. The finding's message is to follow "In the left eye, ".
Findings judge_format(std::span<const std::uint8_t> bytes, const RawFormat& format,
                      FormatSource from);

}  // namespace stereoscope::health
