#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The ways in which one name can spell a time. Whether it is one shows only beside the other names.
namespace stereoscope {

inline constexpr std::int64_t second_ns = 1'000'000'000;

struct NameStamp {
  std::int64_t whole = 0;
  std::int64_t unit_ns = second_ns;  ///< 0 if the name does not say.
  /// The digits that follow, which may be a fraction or a counter.
  std::string_view fraction;
  bool after_point = false;
  std::size_t begin = 0;
  std::size_t whole_end = 0;
  std::size_t end = 0;
};

enum class StampForm {
  date,     ///< 20240501_120000_033, 2024-05-01T12:00:00.033+02:00
  epoch,    ///< 1700000000.05, 1700000000_50000000, 1403715273262142976
  clock,    ///< 12-00-00.033
  seconds,  ///< 12.35, from any origin
  ticks     ///< 12350000000 or 12350ms, from any origin
};

/// What the digits from `begin` on spell in this form.
std::optional<NameStamp> read_stamp(std::string_view name, std::size_t begin, StampForm form);

}  // namespace stereoscope
