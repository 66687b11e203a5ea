#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <random>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/immovable.hpp"

// NOLINTBEGIN(cppcoreguidelines-macro-usage): a skip must return from the test
#define SKIP_FOR(problem) \
  if (const std::string why = (problem); !why.empty()) GTEST_SKIP() << why
#define SKIP_WITHOUT_DATA()                       \
  SKIP_FOR(std::filesystem::exists(data("calib")) \
               ? ""                               \
               : "STEREOSCOPE_DATA names no folder of real files")
// NOLINTEND(cppcoreguidelines-macro-usage)

namespace stereoscope::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// An environment variable; empty if it is not set.
std::string setting(const char* name);
void set_variable(const char* name, const std::string& value);
/// Empty on Linux; elsewhere, the reason to skip a test that needs `what`.
std::string needs_linux(const std::string& what);
inline bool on_linux() { return needs_linux("").empty(); }
/// Needs Linux.
void make_fifo(const std::string& path);
/// Open files, and threads, of this process.
int open_handles();
int running_threads();
/// Matches text that holds a POSIX extended expression. GoogleTest has few of those on Windows.
testing::Matcher<const std::string&> has_pattern(const std::string& expression);
/// A path under STEREOSCOPE_DATA.
std::string data(const std::string& relative);

std::string read_file(const std::filesystem::path& path);
/// Without taking room on the disk. MinGW's resize_file stops at 2 GB.
void make_huge(const std::string& file, std::uintmax_t bytes);
std::string replaced(std::string text, const std::string& from, const std::string& to);
/// With a few bytes changed, mostly near the start, or cut short.
std::string damaged(std::string content, std::mt19937& random);

/// The message of the Error that `work` throws, or "no error".
std::string error_of(const std::function<void()>& work);
std::string log_of(const std::function<void()>& work);

/// Whether the condition comes to hold. The wait is long enough for the slowest machine.
bool eventually(const std::function<bool()>& condition);

/// A temporary folder, with a space and an accent in its name as people's folders have.
class Folder : Immovable {
 public:
  Folder();
  ~Folder() override;

  [[nodiscard]] std::string path(const std::string& name = "") const {
    return (root_ / name).string();
  }
  /// Gives the file's path.
  std::string write(const std::string& name, const std::string& content);

 private:
  std::filesystem::path root_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

enum class Signal { interrupt, hang_up, stop, kill };

/// A program found on PATH, started with no shell. It is killed if it is not waited for. The tests
/// for Windows run under Wine, and start programs through tests/platforms/wine-bridge.
class Process : Immovable {
 public:
  explicit Process(std::vector<std::string> command);
  ~Process() override;

  void signal(Signal which) const;
  /// Its standard error so far.
  [[nodiscard]] std::string log() const { return read_file(folder_.path("err")); }
  Outcome wait();

 private:
  Folder folder_;
  int id_ = 0;
};

Outcome run(std::vector<std::string> command);
/// A program that was built with the tests.
std::string beside_the_tests(const std::string& name);
/// As Ctrl-C.
void interrupt_this_process();
/// On Windows: any of a console's CTRL_ events.
void send_console_event(std::intptr_t event);
/// The program under test.
std::string program();
Outcome run_stereoscope(std::vector<std::string> arguments);

/// What a program that must have succeeded printed.
nlohmann::json result_of(const Outcome& outcome);

/// Empty if some Python has NumPy.
std::string python_problem();
/// Gives what the script printed.
std::string run_python(const std::string& script, const std::string& argument);

}  // namespace stereoscope::test
