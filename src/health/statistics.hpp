#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace stereoscope::health {

/// The value that this share of the values lies below; 0 if there are none.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto last = static_cast<double>(values.size() - 1);
  const auto place = values.begin() + std::lround(share * last);
  std::ranges::nth_element(values, place);
  return *place;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

template <typename Items, typename Measure>
std::vector<double> each(const Items& items, const Measure& measure) {
  std::vector<double> values;
  for (const auto& item : items) values.push_back(std::invoke(measure, item));
  return values;
}

template <typename Items, typename Test>
double share_of(const Items& items, const Test& test) {
  return items.empty() ? 0
                       : static_cast<double>(std::ranges::count_if(items, test)) /
                             static_cast<double>(items.size());
}

}  // namespace stereoscope::health
