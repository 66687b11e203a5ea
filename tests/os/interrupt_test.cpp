#include "os/interrupt.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include "support/testing.hpp"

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

  static void stop_in_order_after(void (*ask)()) {
    const std::stop_token stop = listen_after_another_thread();
    ask();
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
  EXPECT_EXIT(stop_in_order_after(interrupt_this_process),
              testing::ExitedWithCode(stopped_in_order), "");
}

#ifdef _WIN32
TEST_F(Interrupt, AClosedConsoleAsksToStopAndWaitsForUs) {
  const auto close_console = [] { send_console_event(2); };  // CTRL_CLOSE_EVENT
  EXPECT_EXIT(stop_in_order_after(close_console), testing::ExitedWithCode(stopped_in_order), "");
}
#else
TEST_F(Interrupt, SoDoARequestToEndAndAClosedTerminal) {
  const auto before = std::signal(SIGHUP, SIG_DFL);  // The tests may run under nohup.
  const auto end = [] { kill(getpid(), SIGTERM); };
  const auto hang_up = [] { kill(getpid(), SIGHUP); };
  EXPECT_EXIT(stop_in_order_after(end), testing::ExitedWithCode(stopped_in_order), "");
  EXPECT_EXIT(stop_in_order_after(hang_up), testing::ExitedWithCode(stopped_in_order), "");
  static_cast<void>(std::signal(SIGHUP, before));
}
#endif

TEST_F(Interrupt, AFailureIsToldAndEndsTheProgramEvenIfCleaningUpHangs) {
  EXPECT_EXIT(hang_after_a_failure(), testing::ExitedWithCode(EXIT_FAILURE),
              has_pattern("^error: the GPU is gone\r?\n$"));
}

TEST_F(Interrupt, FinishedWorkEndsWithSuccessEvenIfCleaningUpHangs) {
  EXPECT_EXIT(hang_when_done(), testing::ExitedWithCode(EXIT_SUCCESS), "");
}

}  // namespace
}  // namespace stereoscope::test
