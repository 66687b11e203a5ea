#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rig/health/finding.hpp"

namespace stereoscope::health {

/// How a source's frames came, apart from what they show.
struct Delivery {
  bool live = false;
  std::map<std::string, std::uint64_t> drops;  ///< Frames, by cause.
  std::uint64_t skipped_numbers = 0;           ///< In the files' names, which stills may do too.
  std::vector<double> skews_ms;                ///< How much later each right frame was taken.
  std::optional<double> period_ms;
};

/// What tells one eye's stored frames apart: their times in seconds, or else their numbers.
struct FrameMarks {
  std::vector<double> values;
  bool times = false;
};

/// From the last number of each name. Nothing unless all have one, and they rise.
FrameMarks marks_in(const std::vector<std::string>& names);

/// Adds the gaps and the skew that the marks of one or two eyes show.
void add_marks(Delivery& delivery, const std::vector<FrameMarks>& eyes);

/// Of dropped frames and skew.
Findings judge_delivery(const Delivery& delivery, bool is_video);

}  // namespace stereoscope::health
