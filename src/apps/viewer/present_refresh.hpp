#pragma once

#include <utility>

#include "apps/viewer/present_clock.hpp"

namespace stereoscope {

/// Presentation times from a system that tells of the display's refreshes, but not of our frames.
/// Where it does not answer, the times are the fence's.
class RefreshClock : public PresentClock {
 public:
  [[nodiscard]] std::string_view name() const final {
    return 2 * answers_ > fences_ ? name_ : "fence";
  }
  [[nodiscard]] bool needs_fence() const final { return true; }
  void before_swap(std::uint64_t number) final { swap_ = number; }
  void after_fence(TimePoint drawn) final {
    ++fences_;
    report_ = {swap_, now()};
    const std::optional<Refreshes> around = refreshes_around(*report_->time, swap_);
    if (!around) return;
    ++answers_;
    // With no refresh since drawing ended, the fence has passed ahead of the flip.
    report_ = {swap_, around->last >= drawn ? around->last : around->next, around->exact_period};
  }
  std::optional<PresentReport> next_report() final { return std::exchange(report_, std::nullopt); }

 protected:
  struct Refreshes {
    TimePoint last;
    TimePoint next;
    std::optional<Duration> exact_period;
  };

  explicit RefreshClock(std::string_view name) : name_(name) {}

 private:
  [[nodiscard]] virtual TimePoint now() const = 0;
  virtual std::optional<Refreshes> refreshes_around(TimePoint now, std::uint64_t swap) = 0;

  std::string_view name_;
  std::uint64_t swap_ = 0;
  std::optional<PresentReport> report_;
  std::uint64_t fences_ = 0;
  std::uint64_t answers_ = 0;
};

}  // namespace stereoscope
