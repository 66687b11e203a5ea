#include "base/span_recorder.hpp"

#include <utility>

namespace stereoscope {
namespace {

// Each span takes two marks, and a queue forgets its oldest.
constexpr std::size_t max_pending = WorkQueue::mark_capacity / 4;

std::size_t series_index(Stage stage, Lane lane) {
  return static_cast<std::size_t>(stage) * count_of<Lane> + static_cast<std::size_t>(lane);
}

}  // namespace

void SpanRecorder::begin_pair(std::uint64_t pair) {
  pair_ = pair;
  if (pending_.size() > max_pending) collect();
  if (pending_.size() > max_pending) pending_.clear();
}

void SpanRecorder::add(Stage stage, Lane lane, TimePoint begin, TimePoint end,
                       std::optional<std::uint64_t> pair) {
  record({stage, lane, pair.value_or(pair_), begin, end});
}

void SpanRecorder::collect() {
  // In order only: marks are then reused in order too.
  auto next = pending_.begin();
  for (; next != pending_.end(); ++next) {
    const std::optional<TimePoint> end = next->queue->time_of(next->end);
    if (!end) break;
    const auto* mark = std::get_if<WorkQueue::Mark>(&next->begin);
    const TimePoint begin = mark != nullptr ? next->queue->time_of(*mark).value_or(*end)
                                            : std::get<TimePoint>(next->begin);
    record({next->stage, next->lane, next->pair, begin, std::max(begin, *end)});
  }
  pending_.erase(pending_.begin(), next);
}

void SpanRecorder::listen(std::function<void(const Span&)> listener) {
  listeners_.push_back(std::move(listener));
}

const Distribution& SpanRecorder::distribution(Stage stage, Lane lane) const {
  return series_.at(series_index(stage, lane)).distribution;
}

const std::optional<Span>& SpanRecorder::latest(Stage stage, Lane lane) const {
  return series_.at(series_index(stage, lane)).latest;
}

void SpanRecorder::record(const Span& span) {
  Series& series = series_.at(series_index(span.stage, span.lane));
  series.distribution.add(span.duration());
  series.latest = span;
  for (const auto& listener : listeners_) listener(span);
}

}  // namespace stereoscope
