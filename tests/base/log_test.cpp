#include "base/log.hpp"

#include <atomic>
#include <latch>

#include "os/parallel.hpp"
#include "os/thread.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using Lines = std::vector<std::string>;

std::shared_ptr<const log::Context> context_with(LogLevel level, LogCallback callback) {
  return std::make_shared<log::Context>(log::Context{level, std::move(callback)});
}

/// With no lock: the log promises one call at a time.
std::shared_ptr<const log::Context> into(Lines& lines, LogLevel level = LogLevel::info) {
  return context_with(level, [&](LogLevel, std::string_view line) { lines.emplace_back(line); });
}

TEST(Log, TwoContextsAndTheirThreadsDoNotMeet) {
  std::latch both_open(2);
  const auto client = [&](Lines& lines, LogLevel level, std::string_view name) {
    const log::Scope scope(into(lines, level));
    both_open.arrive_and_wait();
    start_thread([&] {
      log::warn("{} child", name);
      start_task([&] { log::warn("{} grandchild", name); }).get();
    }).join();
    in_parallel(2, 2, [&](int) { log::warn("{} loop", name); });
    log::debug("{} detail", name);
  };
  Lines quiet;
  Lines verbose;
  const std::string on_stderr = log_of([&] {
    const std::jthread first(client, std::ref(quiet), LogLevel::warning, "a");
    const std::jthread second(client, std::ref(verbose), LogLevel::debug, "b");
    both_open.wait();
    log::info("the process");
    log::debug("hidden");
  });
  EXPECT_THAT(quiet, ElementsAre("a child", "a grandchild", "a loop", "a loop"));
  EXPECT_THAT(verbose, ElementsAre("b child", "b grandchild", "b loop", "b loop", "b detail"));
  EXPECT_EQ(on_stderr, "info: the process\n");
}

TEST(Log, APoolsThreadsFollowTheirCallersContext) {
  for (int client = 0; client < 2; ++client) {
    Lines lines;
    const log::Scope scope(into(lines));
    std::latch one_each(3);
    in_parallel(3, 3, [&](int) {
      one_each.arrive_and_wait();
      log::info("row");
    });
    EXPECT_EQ(lines.size(), 3U);
  }
}

TEST(Log, AThreadKeepsItsContextAfterTheScopeEnds) {
  Lines lines;
  std::latch ended(1);
  std::jthread thread;
  {
    const log::Scope scope(into(lines));
    thread = start_thread([&] {
      ended.wait();
      log::info("late\nline");
    });
  }
  ended.count_down();
  thread.join();
  EXPECT_THAT(lines, ElementsAre("late line"));
}

TEST(Log, WithNoCallbackAContextSetsOnlyTheLevel) {
  const std::string on_stderr = log_of([] {
    const log::Scope verbose(context_with(LogLevel::debug, {}));
    {
      const log::Scope quiet(context_with(LogLevel::warning, {}));
      log::info("hidden");
      log::warn("inner");
    }
    log::debug("outer");
  });
  EXPECT_EQ(on_stderr, "warning: inner\ndebug: outer\n");
}

TEST(Log, ACallbackRunsAloneAndMayThrow) {
  std::atomic<int> inside = 0;
  std::atomic<int> alone = 0;
  const log::Scope scope(context_with(LogLevel::info, [&](LogLevel level, std::string_view) {
    EXPECT_EQ(level, LogLevel::warning);
    if (++inside == 1) ++alone;
    std::this_thread::yield();
    --inside;
    throw std::logic_error("the client's own");
  }));
  in_parallel(200, 4, [](int) { log::warn("line"); });
  EXPECT_EQ(alone, 200);
}

}  // namespace
}  // namespace stereoscope::test
