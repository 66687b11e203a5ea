#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/immovable.hpp"
#include "base/time.hpp"

namespace stereoscope {

class Window;

/// More than any driver queues.
inline constexpr std::size_t most_awaited_swaps = 16;

/// What the window system says of one swap.
struct PresentReport {
  std::uint64_t swap = 0;          ///< Its number.
  std::optional<TimePoint> time;   ///< When it reached the screen; nothing if never, or unknown.
  std::optional<Duration> period;  ///< The display's, if that is fixed and known.
};

/// The window system's own presentation times. A fence after the swap is no substitute: with Mesa
/// it passes when drawing ends, a refresh or so before the picture shows.
class PresentClock : Immovable {
 public:
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Whether it reports nothing without `after_fence`.
  [[nodiscard]] virtual bool needs_fence() const { return false; }
  /// Call it before each swap of the window. Numbers rise.
  virtual void before_swap(std::uint64_t number) = 0;
  /// Call it as soon as the fence after that swap has passed. It may sleep for a moment.
  virtual void after_fence(TimePoint /*drawn*/) {}
  /// The oldest report not yet taken. It does not block.
  virtual std::optional<PresentReport> next_report() = 0;
};

/// Null where the window system offers none. The window's context is current.
std::unique_ptr<PresentClock> open_present_clock(const Window& window);

}  // namespace stereoscope
