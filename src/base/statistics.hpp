#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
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

/// What `measure` gives for each item, as doubles.
template <typename Items, typename Measure>
std::vector<double> values_of(const Items& items, const Measure& measure) {
  std::vector<double> values;
  for (const auto& item : items) values.push_back(std::invoke(measure, item));
  return values;
}

template <typename Items, typename Measure>
double median_of(const Items& items, const Measure& measure) {
  return median(values_of(items, measure));
}

/// The share of the items that pass the test; 0 if there are none.
template <typename Items, typename Test>
double share_of(const Items& items, const Test& test) {
  return items.empty() ? 0
                       : static_cast<double>(std::ranges::count_if(items, test)) /
                             static_cast<double>(items.size());
}

}  // namespace stereoscope
