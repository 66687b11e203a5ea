#pragma once

#include <cstddef>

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

 private:
  std::size_t total_;
  bool on_terminal_;
  TimePoint started_ = Clock::now();
  TimePoint shown_ = started_;
};

}  // namespace stereoscope
