#include <nlohmann/json.hpp>

#include "base/span_recorder.hpp"
#include "base/trace.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

/// Work that ends only when the test says so.
class ScriptedQueue final : public WorkQueue {
 public:
  Mark mark() override {
    marks_.push_back(busy_until_);
    return marks_.size() - 1;
  }
  std::optional<TimePoint> time_of(Mark mark) override {
    return finished_ ? std::optional(marks_.at(mark)) : std::nullopt;
  }
  void finish() override { finished_ = true; }
  void add_work(Duration length) { busy_until_ += length; }

 private:
  std::vector<TimePoint> marks_;
  TimePoint busy_until_;
  bool finished_ = false;
};

TEST(Spans, NeverBlameAMapForTheKernelsBeforeIt) {
  ScriptedQueue queue;
  SpanRecorder spans;
  spans.measure(Stage::kernels, Lane::left, queue, [&] { queue.add_work(8ms); });
  spans.measure(Stage::map_wait, Lane::left, queue, [&] { queue.add_work(1ms); });
  spans.collect();
  EXPECT_FALSE(spans.latest(Stage::kernels, Lane::left));
  queue.finish();
  spans.collect();
  EXPECT_EQ(spans.latest(Stage::kernels, Lane::left).value().duration(), 8ms);
  EXPECT_EQ(spans.latest(Stage::map_wait, Lane::left).value().duration(), 1ms);
}

TEST(Distribution, GivesPercentilesWithinHalfAPercent) {
  Distribution times;
  for (int i = 1; i <= 1000; ++i) times.add(i * 10us);
  EXPECT_NEAR(times.percentile_ms(0.5), 5, 0.025);
  EXPECT_NEAR(times.percentile_ms(0.99), 9.9, 0.05);
  EXPECT_EQ(times.max_ms(), 10);
}

TEST(Trace, KeepsTheNewestSpansOnTheirOwnLanes) {
  Trace trace(2);
  trace.add({Stage::draw, Lane::display, 0, TimePoint(1ms), TimePoint(2ms)});
  trace.add({Stage::upload, Lane::left, 1, TimePoint(3ms), TimePoint(5ms)});
  trace.add({Stage::kernels, Lane::right, 1, TimePoint(4ms), TimePoint(7ms)});
  nlohmann::json events = nlohmann::json::parse(trace.to_json()).at("traceEvents");
  std::erase_if(events.get_ref<nlohmann::json::array_t&>(),
                [](const nlohmann::json& event) { return event.at("ph") != "X"; });
  ASSERT_EQ(events.size(), 2);
  EXPECT_EQ(events[0].at("name"), "upload");
  EXPECT_EQ(events[1].at("dur"), 3000);
  EXPECT_EQ(events[1].at("ts").get<double>() - events[0].at("ts").get<double>(), 1000);
  EXPECT_NE(events[0].at("tid"), events[1].at("tid"));
}

}  // namespace
}  // namespace stereoscope::test
