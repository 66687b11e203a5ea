#include "support/testing.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

namespace stereoscope::test {

namespace fs = std::filesystem;

std::string setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one
  return value != nullptr ? value : "";
}

std::string data(const std::string& relative) {
  return setting("STEREOSCOPE_DATA") + '/' + relative;
}

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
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
  std::string name = (fs::temp_directory_path() / "stéréo test XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw Error("cannot make {}", name);
  root_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Folder::write(const std::string& name, const std::string& content) {
  fs::create_directories((root_ / name).parent_path());
  std::ofstream(root_ / name, std::ios::binary) << content;
  return path(name);
}

Process::Process(std::vector<std::string> command) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, folder_.path("out").c_str(),
                                   O_WRONLY | O_CREAT, S_IRWXU);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, folder_.path("err").c_str(),
                                   O_WRONLY | O_CREAT, S_IRWXU);
  if (posix_spawnp(&id_, words[0], &files, nullptr, words.data(), environ) != 0) id_ = 0;
  posix_spawn_file_actions_destroy(&files);
}

Process::~Process() {
  signal(SIGKILL);
  if (id_ != 0) waitpid(id_, nullptr, 0);
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

Outcome Process::wait() {
  int status = 0;
  if (id_ == 0 || waitpid(std::exchange(id_, 0), &status, 0) < 0)
    return {-1, "", "it did not start"};
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(folder_.path("out")), read_file(folder_.path("err"))};
}

Outcome run(std::vector<std::string> command) { return Process(std::move(command)).wait(); }

nlohmann::json result_of(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

std::string program() {
  const fs::path beside = fs::read_symlink("/proc/self/exe").replace_filename("stereoscope");
  return fs::exists(beside) ? beside.string() : "stereoscope";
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
