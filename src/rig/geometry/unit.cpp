#include "rig/geometry/unit.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"

namespace stereoscope {
namespace {

struct NamedUnit {
  std::string_view symbol;
  std::string_view prefix;
  double in_a_metre;
};

constexpr std::array<NamedUnit, 3> units{
    {{"m", "", 1}, {"cm", "centi", 100}, {"mm", "milli", 1000}}};

bool is_named(const NamedUnit& unit, std::string_view word) {
  if (word == unit.symbol) return true;
  if (!word.starts_with(unit.prefix)) return false;
  word.remove_prefix(unit.prefix.size());
  if (word.ends_with('s')) word.remove_suffix(1);
  return word == "metre" || word == "meter";
}

}  // namespace

std::optional<double> parse_unit(std::string_view text) {
  const std::string lower = to_lower(trim(text));
  const std::size_t name_start = lower.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1;
  const std::optional<double> count =
      name_start == 0 ? 1 : parse_number<double>(lower.substr(0, name_start));
  if (!count || !(*count >= 1e-6 && *count <= 1e6)) return std::nullopt;
  for (const NamedUnit& unit : units) {
    if (is_named(unit, lower.substr(name_start))) return *count / unit.in_a_metre;
  }
  return std::nullopt;
}

std::string unit_name(double metres) {
  for (const NamedUnit& unit : units) {
    if (metres == 1 / unit.in_a_metre) return std::string(unit.symbol);
  }
  return fmt::format("{:.12g}mm", 1000 * metres);
}

}  // namespace stereoscope
