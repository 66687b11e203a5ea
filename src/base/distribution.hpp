#pragma once

#include <cstdint>
#include <vector>

#include "base/time.hpp"

namespace stereoscope {

/// Percentiles of any number of durations, in constant memory, to within 0.5%.
class Distribution {
 public:
  void add(Duration duration);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] double max_ms() const { return max_ms_; }
  /// The smallest value that `share` (0 to 1) of the samples do not exceed; 0 with no samples.
  [[nodiscard]] double percentile_ms(double share) const;

 private:
  std::vector<std::uint64_t> bins_;
  std::uint64_t count_ = 0;
  double max_ms_ = 0;
};

}  // namespace stereoscope
