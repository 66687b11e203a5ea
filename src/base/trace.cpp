#include "base/trace.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stereoscope {
namespace {

// Slices on one track must nest. Swap and age are host times that straddle the GPU's draw, and
// one pair's age can overlap the next, so they get tracks of their own.
constexpr int swap_track = count_of<Lane> + 1;

int track_of(Lane lane) { return static_cast<int>(lane) + 1; }

std::string track_name(int track, std::string_view name) {
  return fmt::format(R"({{"ph":"M","name":"thread_name","pid":1,"tid":{},"args":{{"name":"{}"}}}})",
                     track, name);
}

std::string event(const Span& span, TimePoint origin) {
  const double begin = 1000 * to_milliseconds(span.begin - origin);
  const double length = 1000 * to_milliseconds(span.duration());
  if (span.stage == Stage::age) {
    const auto edge = [&](char phase, double time) {
      return fmt::format(
          R"({{"ph":"{}","cat":"age","name":"age","id":{},"pid":1,"tid":{},"ts":{:.3f}}})", phase,
          span.pair, swap_track, time);
    };
    return edge('b', begin) + ",\n" + edge('e', begin + length);
  }
  return fmt::format(
      R"({{"ph":"X","name":"{}","pid":1,"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"pair":{}}}}})",
      name_of(span.stage), span.stage == Stage::swap ? swap_track : track_of(span.lane), begin,
      length, span.pair);
}

}  // namespace

void Trace::add(const Span& span) {
  if (spans_.size() == capacity_) spans_.pop_front();
  spans_.push_back(span);
}

// Written directly: every string is ours, and a JSON tree of a full trace takes 20 times its size.
std::string Trace::to_json() const {
  std::string json = "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n";
  for (const Lane lane : all_values<Lane>()) {
    json += track_name(track_of(lane), name_of(lane)) + ",\n";
  }
  json += track_name(swap_track, "swap");
  TimePoint origin = TimePoint::max();
  for (const Span& span : spans_) origin = std::min(origin, span.begin);
  for (const Span& span : spans_) json += ",\n" + event(span, origin);
  return json + "\n]}\n";
}

}  // namespace stereoscope
