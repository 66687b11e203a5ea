#pragma once

#include <limits>
#include <stereoscope/stereo_pair.hpp>

#include "capture/json.hpp"

namespace stereoscope {

/// What a run of `depth` has matched, and whether to trust it.
class MatchTally {
 public:
  void add(const StereoPair& pair);

  [[nodiscard]] Json json() const;
  /// Warns of doubtful pairs. Throws if most pairs failed.
  void judge(bool filled) const;

 private:
  std::size_t pairs_ = 0;
  double share_sum_ = 0;
  std::size_t doubtful_ = 0;
  std::size_t failed_ = 0;  ///< Among the doubtful.
  std::uint64_t worst_index_ = 0;
  double worst_share_ = 1;
  int least_ = std::numeric_limits<int>::max();
  int most_ = std::numeric_limits<int>::min();
};

}  // namespace stereoscope
