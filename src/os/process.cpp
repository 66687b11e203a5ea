#include "os/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include "base/text.hpp"

namespace stereoscope {

void ChildProcess::release(int descriptor) noexcept { close(descriptor); }

ChildProcess::ChildProcess(std::vector<std::string> command, const NewFile& standard_output)
    : messages_(memfd_create("messages", MFD_CLOEXEC)) {
  // Unlike a pipe, a socket can fail a write without SIGPIPE.
  std::array<int, 2> ends{};
  if (messages_.get() < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category());
  input_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, standard_output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, messages_.get(), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawnp(&id_, words[0], &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

ChildProcess::~ChildProcess() {
  if (id_ != 0) kill(id_, SIGKILL);
  wait();
}

bool ChildProcess::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool ChildProcess::wait() {
  input_ = {};
  int status = -1;
  const pid_t id = std::exchange(id_, 0);
  while (id != 0 && waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

std::string ChildProcess::messages() const {
  std::string text(600, '\0');
  text.resize(std::max<ssize_t>(pread(messages_.get(), text.data(), text.size(), 0), 0));
  return std::string(trim(text));
}

}  // namespace stereoscope
