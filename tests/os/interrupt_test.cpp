#include "os/interrupt.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;

constexpr int stopped_in_order = 42;

class Interrupt : public testing::Test {
 protected:
  // The child starts afresh, without the threads of earlier tests.
  void SetUp() override { testing::GTEST_FLAG(death_test_style) = "threadsafe"; }

  /// Starts a thread first, as a profiler does before main.
  static std::stop_token listen_after_another_thread() {
    std::thread([] { std::this_thread::sleep_for(1min); }).detach();
    return stop_on_interrupt();
  }

  static void stop_in_order_on(int number) {
    static_cast<void>(std::signal(number, SIG_DFL));  // The tests may run under nohup.
    const std::stop_token stop = listen_after_another_thread();
    kill(getpid(), number);
    for (int tries = 0; tries < 1000 && !stop.stop_requested(); ++tries)
      std::this_thread::sleep_for(10ms);
    std::_Exit(stop.stop_requested() ? stopped_in_order : EXIT_FAILURE);
  }

  static void hang_when_done() {
    listen_after_another_thread();
    start_exit_timeout();
    std::this_thread::sleep_for(10s);
    std::_Exit(EXIT_FAILURE);
  }

  static void hang_after_a_failure() {
    listen_after_another_thread();
    try {
      report_fatal_error(std::runtime_error("the GPU is gone"));
    } catch (const ReportedError&) {
      std::this_thread::sleep_for(10s);
    }
    std::_Exit(EXIT_SUCCESS);
  }
};

TEST_F(Interrupt, ASignalAsksToStopWhicheverThreadGetsIt) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    EXPECT_EXIT(stop_in_order_on(number), testing::ExitedWithCode(stopped_in_order), "");
}

TEST_F(Interrupt, AFailureIsToldAndEndsTheProgramEvenIfCleaningUpHangs) {
  EXPECT_EXIT(hang_after_a_failure(), testing::ExitedWithCode(EXIT_FAILURE),
              "^error: the GPU is gone\n$");
}

TEST_F(Interrupt, FinishedWorkEndsWithSuccessEvenIfCleaningUpHangs) {
  EXPECT_EXIT(hang_when_done(), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

}  // namespace
}  // namespace stereoscope::test
