#include "capture/options/suggestion.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.hpp"

namespace stereoscope {
namespace {

/// The fewest letters to add, remove, replace, or exchange with their neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& least = cost[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      least = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                        cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        least = std::min(least, cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

/// Lower is likelier. One slip comes first, then a shorter or longer word, then two slips.
std::optional<int> unlikeness(std::string_view typed, std::string_view name) {
  const auto [shorter, longer] = std::minmax({typed.size(), name.size()});
  if (typed == name) return 0;
  if (shorter < 3) return std::nullopt;
  const std::size_t slips = longer - shorter > 2 ? longer : edit_distance(typed, name);
  if (slips == 1) return 1;
  if (typed.starts_with(name) || name.starts_with(typed)) return 2;
  return slips == 2 && longer >= 6 ? std::optional(3) : std::nullopt;
}

}  // namespace

std::vector<std::string> closest_names(std::string_view typed,
                                       const std::vector<std::string>& names) {
  const std::string word = squash(typed);
  std::map<int, std::vector<std::string>> ranked;
  for (const std::string& name : names) {
    if (const std::optional<int> rank = unlikeness(word, squash(name)))
      ranked[*rank].push_back(name);
  }
  return ranked.empty() ? std::vector<std::string>{} : ranked.begin()->second;
}

std::string did_you_mean(const std::vector<std::string>& names) {
  return names.empty() ? "" : " Did you mean " + join(names, " or ") + '?';
}

}  // namespace stereoscope
