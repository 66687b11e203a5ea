#pragma once

#include "source/stored/frame_matching.hpp"

// Pairs stored frames by their times, in seconds, on two clocks that may differ by a constant.
namespace stereoscope {

/// The median step between times that differ; 0 if none do.
double typical_period(const std::vector<double>& times);
/// The shorter of the two eyes' periods, of those that have one.
double shared_period(const std::vector<double>& left, const std::vector<double>& right);

/// Pairs times that are each other's nearest, and less than half a period apart once `offset` is
/// taken from the right ones. Frames that share a time pair in order. Empty for unsorted times.
Matches match_nearest(const std::vector<double>& left, const std::vector<double>& right,
                      double offset = 0);

struct TimeMatches {
  Matches matches;
  double offset = 0;    ///< By which the right clock is taken to be ahead.
  std::string warning;  ///< If the clocks differ, or may.
};

TimeMatches match_times(const FrameLabels& left, const FrameLabels& right);

/// How much later each match's right frame is than its left.
std::vector<double> time_differences(const FrameLabels& left, const FrameLabels& right,
                                     const Matches& matches);

}  // namespace stereoscope
