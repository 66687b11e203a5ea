#include "compute/pipeline/eye_pipeline.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"

namespace stereoscope {

EyePipeline::EyePipeline(std::unique_ptr<Engine> engine, std::unique_ptr<HistogramQueue> histograms,
                         WorkQueue& queue, SpanRecorder& spans, Lane lane)
    : engine_(std::move(engine)),
      histograms_(std::move(histograms)),
      queue_(queue),
      spans_(spans),
      lane_(lane) {}

EyePipeline::~EyePipeline() {
  try {
    queue_.finish();
  } catch (const Error& failure) {
    log::write(log::Level::debug, failure.what());
  }
}

void EyePipeline::upload(const Frame& frame) {
  release_previous();
  previous_ = std::exchange(current_, {frame});
  counted_ = false;
  spans_.measure(Stage::upload, lane_, queue_, [&] { engine_->upload(frame); });
}

void EyePipeline::render(const Surface& surface, const Grade& grade) {
  if (std::exchange(grade_, grade) != grade) engine_->set_grade(grade);
  current_.done = spans_.measure(Stage::kernels, lane_, queue_, [&] { engine_->render(surface); });
}

void EyePipeline::count_histogram() {
  const TimePoint start = Clock::now();
  if (!histograms_ || start < next_count_ || std::exchange(counted_, true)) return;
  if (histograms_pending_ == HistogramQueue::capacity) return;
  RawView frame = engine_->device_frame().value_or(current_.frame.view());
  frame.format.pattern = current_.frame.format.pattern;
  frame.format.white_level = grade_->white;
  histograms_->submit(frame);
  if (engine_->device_frame()) {
    current_.done = queue_.mark();  // The count may read the frame itself.
  } else {
    // Counting on the CPU holds up the window, so it gets a twentieth of the time for each eye.
    next_count_ = start + 20 * (Clock::now() - start);
  }
  ++histograms_pending_;
}

void EyePipeline::after_publish() {
  if (engine_->device_frame()) count_histogram();
}

void EyePipeline::finish_pair() {
  release_previous();
  if (!histograms_) return;
  count_histogram();
  while (const std::optional<Histogram> result = histograms_->poll()) {
    histogram_ = result;
    --histograms_pending_;
  }
}

void EyePipeline::release_previous() {
  if (!previous_.frame.buffer) return;
  if (!queue_.time_of(previous_.done)) queue_.finish();
  previous_ = {};
}

}  // namespace stereoscope
