#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "base/statistics.hpp"

namespace stereoscope::health {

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
