#include "capture/options/config_values.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope {

std::vector<std::string> values_for(const OptionSpec& spec, const ConfigEntry& entry) {
  using enum OptionKind;
  if (entry.items.empty() && !entry.array) {
    if (spec.kind == flag) return {"true"};
    throw UsageError("{}: {} has no value. Write {} = {}", entry.place, entry.key, entry.key,
                     spec.placeholder);
  }
  const bool free_text = spec.free_text || spec.kind == repeatable;
  if (free_text && std::ranges::any_of(entry.items, &ConfigItem::doubtful_end)) {
    throw UsageError(
        "{}: the # or ; may be a part of {} or start a comment. Put the value in quotes",
        entry.place, entry.key);
  }

  const bool takes_one = spec.kind == flag || spec.kind == value;
  std::vector<std::string> values;
  if (!entry.whole.empty() && takes_one) {
    values = {entry.whole};
  } else if (!entry.whole.empty() && entry.items.size() == 1) {
    for (const std::string_view word : split(entry.whole, " \t")) values.emplace_back(word);
  } else {
    for (const ConfigItem& item : entry.items) values.push_back(item.text);
  }
  if (takes_one && values.size() != 1) {
    throw UsageError("{}: {} takes one value, and has {}. Give one", entry.place, entry.key,
                     values.size());
  }
  if (!free_text && std::ranges::none_of(entry.items, &ConfigItem::quoted))
    std::ranges::transform(values, values.begin(), plain_number);
  return values;
}

bool adds_up(const OptionSpec& spec) {
  // Not LEFT,RIGHT: a second `bayer` is more likely a correction than the right eye's.
  return spec.kind == OptionKind::repeatable ||
         (spec.kind == OptionKind::comma_list && contains(spec.placeholder, "..."));
}

}  // namespace stereoscope
