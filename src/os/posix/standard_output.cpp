#include "os/standard_output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "os/stream_errors.hpp"

namespace stereoscope {
namespace {

int reserved_output() {
  static const int reserved = [] {
    if (isatty(STDOUT_FILENO) != 0) refuse_terminal_output();
    const int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (copy < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
      fail_standard_output({errno, std::generic_category()});
    return copy;
  }();
  return reserved;
}

}  // namespace

bool is_standard_output(const std::filesystem::path& path) {
  struct stat named {};
  struct stat output {};
  return stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         !S_ISCHR(output.st_mode) && named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

void reserve_standard_output() { reserved_output(); }

std::error_code print_to_standard_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return {};
  return {errno, std::generic_category()};
}

struct StandardOutput::Writer {
  int descriptor = reserved_output();
  int flags = fcntl(descriptor, F_GETFL);
};

StandardOutput::StandardOutput() : writer_(std::make_unique<Writer>()) {
  if (writer_->flags < 0 || fcntl(writer_->descriptor, F_SETFL, writer_->flags | O_NONBLOCK) < 0)
    fail_standard_output({errno, std::generic_category()});
}

// The shell may hand the same pipe to another program.
StandardOutput::~StandardOutput() { fcntl(writer_->descriptor, F_SETFL, writer_->flags); }

bool StandardOutput::write(std::string_view bytes, const std::stop_token& stop) const {
  constexpr int longest_wait_ms = 50;
  while (!bytes.empty() && !stop.stop_requested()) {
    if (const ssize_t written = ::write(writer_->descriptor, bytes.data(), bytes.size());
        written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EPIPE || errno == ECONNRESET) {
      return false;
    } else if (errno == EAGAIN || errno == EINTR) {
      pollfd wanted{writer_->descriptor, POLLOUT};
      poll(&wanted, 1, longest_wait_ms);
    } else {
      fail_standard_output({errno, std::generic_category()});
    }
  }
  return true;
}

}  // namespace stereoscope
