#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace stereoscope {

/// The value that this share of the values lies below; 0 if there are none.
template <typename Value = double>
Value quantile(std::vector<Value> values, double share) {
  if (values.empty()) return {};
  const auto last = static_cast<double>(values.size() - 1);
  const auto place = values.begin() + std::lround(share * last);
  std::ranges::nth_element(values, place);
  return *place;
}

/// Of an even count, the higher of the middle two.
template <typename Value = double>
Value median(std::vector<Value> values) {
  return quantile(std::move(values), 0.5);
}

}  // namespace stereoscope
