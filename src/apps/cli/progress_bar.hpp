#pragma once

#include <cstddef>
#include <string>

#include "base/immovable.hpp"
#include "base/time.hpp"

namespace stereoscope {

/// A bar on standard error where that is a terminal; otherwise a log line every few seconds.
class ProgressBar : Immovable {
 public:
  /// A total of 0 is unknown.
  explicit ProgressBar(std::size_t total);
  ~ProgressBar() override;

  void show(std::size_t done);
  /// For work whose total is learnt on the way.
  void show(std::size_t done, std::size_t total);
  /// For work that is not counted in pairs. `share` runs from 0 to 1.
  void show_share(std::string_view work, double share);

 private:
  bool is_due();
  void show_figures(const std::string& figures, double share) const;

  std::size_t total_;
  bool on_terminal_;
  TimePoint started_ = Clock::now();
  TimePoint shown_ = started_;
};

}  // namespace stereoscope
