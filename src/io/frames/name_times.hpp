#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"

namespace stereoscope {

/// A file's name without its extension. Digits after a point are no extension.
std::string frame_name(const std::filesystem::path& path);

/// The times that a sequence's names give. Each list has an item for every name.
struct NameTimes {
  /// Since 1970 where they have a date, which is UTC unless it says otherwise. A few may have none.
  std::vector<std::optional<Duration>> times;
  /// The names without their times.
  std::vector<std::string> rests;
  /// Whether the names differ before their times, as with a counter, which then gives their order.
  bool counted = false;
  /// The unit, where only the size of the steps suggests it.
  std::string assumed_unit;
};

/// Nothing for counters and other numbers. The order of the names does not matter.
std::optional<NameTimes> times_in_names(const std::vector<std::string>& names);

}  // namespace stereoscope
