#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

int entries_in(const char* folder) {
  return static_cast<int>(std::distance(std::filesystem::directory_iterator(folder), {}));
}

}  // namespace

void set_variable(const char* name, const std::string& value) {
  setenv(name, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): no other thread reads it
}

std::string needs_linux(const std::string& /*what*/) { return ""; }

void make_fifo(const std::string& path) { EXPECT_EQ(mkfifo(path.c_str(), S_IRWXU), 0); }

int open_handles() { return entries_in("/proc/self/fd"); }

int running_threads() { return entries_in("/proc/self/task"); }

std::string beside_the_tests(const std::string& name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

void interrupt_this_process() { kill(getpid(), SIGINT); }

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
  signal(Signal::kill);
  if (id_ != 0) waitpid(id_, nullptr, 0);
}

void Process::signal(Signal which) const {
  constexpr std::array numbers{SIGINT, SIGHUP, SIGSTOP, SIGKILL};
  if (id_ != 0) kill(id_, numbers.at(static_cast<std::size_t>(which)));
}

Outcome Process::wait() {
  int status = 0;
  if (id_ == 0 || waitpid(std::exchange(id_, 0), &status, 0) < 0)
    return {-1, "", "it did not start"};
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(folder_.path("out")), read_file(folder_.path("err"))};
}

}  // namespace stereoscope::test
