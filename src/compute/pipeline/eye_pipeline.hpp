#pragma once

#include <memory>
#include <optional>

#include "base/span_recorder.hpp"
#include "compute/engine.hpp"
#include "compute/histogram.hpp"

namespace stereoscope {

/// One eye's engine on that eye's queue. It holds each frame for as long as the queue reads it.
class EyePipeline : Immovable {
 public:
  /// `histograms` may be null.
  EyePipeline(std::unique_ptr<Engine> engine, std::unique_ptr<HistogramQueue> histograms,
              WorkQueue& queue, SpanRecorder& spans, Lane lane);
  ~EyePipeline() override;

  void upload(const Frame& frame);
  void render(const Surface& surface, const Grade& grade);

  /// Queues the histogram of a frame that is in CUDA memory. Any later, it would cost another
  /// switch between OpenGL and CUDA.
  void after_publish();

  /// Gives back the frame before this one, and counts this one's histogram if that is still to do.
  void finish_pair();

  [[nodiscard]] const std::optional<Histogram>& histogram() const { return histogram_; }

 private:
  struct Held {
    Frame frame;
    WorkQueue::Mark done = 0;
  };

  void count_histogram();
  void release_previous();

  std::unique_ptr<Engine> engine_;
  std::unique_ptr<HistogramQueue> histograms_;
  WorkQueue& queue_;
  SpanRecorder& spans_;
  Lane lane_;
  std::optional<Grade> grade_;
  TimePoint next_count_;
  Held current_;
  Held previous_;
  bool counted_ = true;
  std::size_t histograms_pending_ = 0;
  std::optional<Histogram> histogram_;
};

}  // namespace stereoscope
