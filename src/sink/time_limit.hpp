#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "base/immovable.hpp"
#include "base/time.hpp"

namespace stereoscope {

/// Ends a recording after a length of its pairs' own time.
class TimeLimit : Immovable {
 public:
  /// `real_length` is how long those pairs take to come, if they come at their own pace. A source
  /// that falls silent is then not waited for.
  TimeLimit(Duration length, std::optional<Duration> real_length);

  /// Whether the pair taken at this time belongs to the recording. The first always does.
  bool admits(Duration taken);
  [[nodiscard]] std::stop_token reached() const { return reached_.get_token(); }

 private:
  void run_timer(Duration real_length, const std::stop_token& cancel);

  Duration length_;
  std::stop_source reached_;
  std::mutex mutex_;
  std::condition_variable_any begun_;
  std::optional<Duration> first_;
  std::jthread timer_;
};

}  // namespace stereoscope
