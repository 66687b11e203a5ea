#pragma once

#include <deque>
#include <vector>

#include "compute/pipeline/stereo_pipeline.hpp"

namespace stereoscope {

/// The timeline of the last pairs, the latency graph and both eyes' histograms.
class Graphs {
 public:
  /// After each pair's swap, while the graphs show: the next pair may start before it is shown.
  void keep(const SpanRecorder& spans);
  /// Once that pair is shown.
  void note(const SpanRecorder& spans);
  /// Side by side in the current ImGui window.
  void fill(const StereoPipeline& pipeline) const;

 private:
  using PairSpans = std::vector<Span>;

  std::vector<Span> kept_;
  std::deque<PairSpans> recent_;
  std::deque<PairSpans> shown_;  ///< Renewed only as fast as it can be read.
  TimePoint shown_time_;
  std::deque<float> ages_ms_;
};

}  // namespace stereoscope
