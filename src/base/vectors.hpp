#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

// Vectors made from ranges. C++20 has no std::ranges::to.
namespace stereoscope {

/// What `function` gives for each item.
template <typename Items, typename Function>
auto transformed(const Items& items, const Function& function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *items.begin()))>> results;
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

/// The differences between neighbours: one fewer than there are values.
template <typename Value>
std::vector<Value> steps_between(const std::vector<Value>& values) {
  std::vector<Value> steps;
  for (std::size_t i = 1; i < values.size(); ++i) steps.push_back(values[i] - values[i - 1]);
  return steps;
}

template <typename Value>
std::vector<Value> sorted_unique(std::vector<Value> values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace stereoscope
