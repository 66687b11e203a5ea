#include "os/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace stereoscope {

ChildProcess::ChildProcess(std::vector<std::string> command, const NewFile& standard_output)
    : messages_(memfd_create("messages", MFD_CLOEXEC)) {
  // Unlike a pipe, a socket can fail a write without SIGPIPE.
  std::array<int, 2> ends{};
  if (messages_.handle() < 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category());
  input_ = NativeFile(ends[0]);
  const NativeFile theirs(ends[1]);
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, static_cast<int>(standard_output.native().handle()),
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, static_cast<int>(messages_.handle()), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  pid_t id = 0;
  const int error = posix_spawnp(&id, words[0], &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category());
  id_ = id;
}

ChildProcess::~ChildProcess() {
  if (id_ != 0) kill(static_cast<pid_t>(id_), SIGKILL);
  wait();
}

bool ChildProcess::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent =
        ::send(static_cast<int>(input_.handle()), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
  }
  return true;
}

bool ChildProcess::wait() {
  input_ = {};
  int status = -1;
  const auto id = static_cast<pid_t>(std::exchange(id_, 0));
  while (id != 0 && waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

}  // namespace stereoscope
