#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace stereoscope {

/// What a walk through a file's records could not use.
struct ScanLoss {
  bool cut_short = false;
  std::uint64_t bytes = 0;  ///< Passed over, because they make no record.
  std::size_t records = 0;
  std::string first_cause;  ///< Of those records.

  void add_record(std::string_view cause) {
    if (records++ == 0) first_cause = cause;
  }

  /// A clause that follows the file's name; empty if nothing was lost.
  [[nodiscard]] std::string describe() const {
    if (!cut_short && bytes == 0 && records == 0) return {};
    std::string text = cut_short ? "is cut short" : "is damaged";
    if (bytes > 0) text += fmt::format(", and {} bytes cannot be read", bytes);
    if (records > 0)
      text += fmt::format("; {} of its records cannot be used ({})", records, first_cause);
    return text;
  }
};

}  // namespace stereoscope
