#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "compute/maths/tone.hpp"

namespace stereoscope {

/// A tone's curve, looked up by the top bits of the light. It is within a tenth of a level of 255
/// for the usual gammas, and on a CPU much faster than computing the curve.
class CurveTable {
 public:
  explicit CurveTable(const Tone& tone) : values_(index_of(1) + 1) {
    for (std::size_t index = 1; index < values_.size(); ++index) {
      const auto bits = static_cast<std::int32_t>((index + first) << dropped_bits);
      values_[index] = tone.encode(std::bit_cast<float>(bits));
    }
  }

  /// Light beyond 0 or 1 counts as that.
  static int index_of(float light) {
    constexpr int half_a_step = 1 << (dropped_bits - 1);
    constexpr int last = std::bit_cast<std::int32_t>(1.0F) >> dropped_bits;
    const int step = (std::bit_cast<std::int32_t>(light) + half_a_step) >> dropped_bits;
    return std::min(std::max(step, first), last) - first;
  }
  [[nodiscard]] const float* values() const { return values_.data(); }

 private:
  /// 512 steps an octave, from 2^-30 up.
  static constexpr int dropped_bits = 14;
  static constexpr int first = std::bit_cast<std::int32_t>(0x1p-30F) >> dropped_bits;

  std::vector<float> values_;
};

}  // namespace stereoscope
