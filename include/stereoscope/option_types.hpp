#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace stereoscope {

/// An enum gets names by declaring `enum_names(Enum)` beside it: an array in declaration order.
template <std::size_t Count>
using Names = std::array<std::string_view, Count>;

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names(Enum{}).at(static_cast<std::size_t>(value));
}

/// An option with a default, which reads and is assigned as a plain value. It remembers whether it
/// was assigned, because only then does it overrule a recording's own value. `= {}` forgets that.
template <typename Value, auto Default>
class Defaulted {
 public:
  constexpr Defaulted() = default;
  // NOLINTBEGIN(*-explicit-*): it stands in for the value.
  constexpr Defaulted(Value value) : value_(value), chosen_(true) {}
  constexpr operator Value() const { return value_; }
  // NOLINTEND(*-explicit-*)

  constexpr Value operator*() const { return value_; }
  [[nodiscard]] constexpr bool chosen() const { return chosen_; }

 private:
  Value value_ = Default;
  bool chosen_ = false;
};

}  // namespace stereoscope
