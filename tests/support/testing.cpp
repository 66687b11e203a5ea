#include "support/testing.hpp"

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>
#include <thread>

namespace stereoscope::test {

namespace fs = std::filesystem;

std::string setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return value != nullptr ? value : "";
}

namespace {

// NOLINTNEXTLINE(*-const-or-ref-data-members,*-identifier-naming): GoogleMock's own
MATCHER_P(HasPattern, expression, "") {
  return std::regex_search(arg, std::regex(expression, std::regex::extended));
}

}  // namespace

testing::Matcher<const std::string&> has_pattern(const std::string& expression) {
  return HasPattern(expression);
}

std::string data(const std::string& relative) {
  return setting("STEREOSCOPE_DATA") + '/' + relative;
}

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

void make_huge(const std::string& file, std::uintmax_t bytes) {
  EXPECT_EQ(run({"truncate", "--size", std::to_string(bytes), file}).status, 0);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string damaged(std::string content, std::mt19937& random) {
  if (random() % 4 == 0) return content.substr(0, random() % content.size());
  for (auto changes = 1 + random() % 3; changes > 0; --changes) {
    const std::size_t reach =
        random() % 2 == 0 ? content.size() : std::min<std::size_t>(content.size(), 48);
    content[random() % reach] = static_cast<char>(random());
  }
  return content;
}

std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& failure) {
    return failure.what();
  }
  return "no error";
}

std::string log_of(const std::function<void()>& work) {
  testing::internal::CaptureStderr();
  const std::string failure = error_of(work);
  std::string log = testing::internal::GetCapturedStderr();
  EXPECT_EQ(failure, "no error");
  return log;
}

bool eventually(const std::function<bool()>& condition) {
  using namespace std::chrono_literals;
  const auto limit = std::chrono::steady_clock::now() + 40s;
  // Asking less and less often leaves the processor to what is awaited.
  for (auto pause = 2ms; !condition(); pause = std::min(pause + 1ms, 40ms)) {
    if (std::chrono::steady_clock::now() > limit) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

Folder::Folder() {
  std::random_device random;
  do {
    root_ = fs::temp_directory_path() / fmt::format("stéréo test {:08x}", random());
  } while (!fs::create_directory(root_));
}

Folder::~Folder() {
  std::error_code ignored;
  // Under Wine this never ends if the folder holds a named pipe. with-wine removes them all.
  if (on_linux()) fs::remove_all(root_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& content) {
  fs::create_directories((root_ / name).parent_path());
  std::ofstream(root_ / name, std::ios::binary) << content;
  return path(name);
}

Outcome run(std::vector<std::string> command) { return Process(std::move(command)).wait(); }

nlohmann::json result_of(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

std::string program() {
  const std::string beside = beside_the_tests("stereoscope");
  return fs::exists(beside) ? beside : "stereoscope";
}

Outcome run_stereoscope(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program());
  return run(std::move(arguments));
}

namespace {

std::string python_with_numpy() {
  for (const char* python : {"/usr/bin/python3", "python3"}) {
    if (run({python, "-c", "import numpy"}).status == 0) return python;
  }
  return "";
}

}  // namespace

std::string python_problem() { return python_with_numpy().empty() ? "no Python has NumPy" : ""; }

std::string run_python(const std::string& script, const std::string& argument) {
  const Outcome outcome = run({python_with_numpy(), "-c", script, argument});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

}  // namespace stereoscope::test
