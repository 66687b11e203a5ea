#include "os/input_pipe.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/error.hpp"
#include "os/native_file.hpp"
#include "os/stream_errors.hpp"

namespace stereoscope {
namespace {

int open_for_reading(const std::string& source) {
  // Opened anew, a pipe whose writer has gone would never report its end.
  if (!is_standard_input(source)) return open(source.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (isatty(STDIN_FILENO) != 0) refuse_terminal_input();
  return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
}

}  // namespace

struct InputPipe::Reader {
  NativeFile file;
};

bool is_pipe(const std::string& source) {
  std::error_code absent;
  return source == "-" || std::filesystem::is_fifo(source, absent);
}

InputPipe::InputPipe(const std::string& source)
    : name_(name_of(source)), reader_(std::make_unique<Reader>()) {
  reader_->file = NativeFile(open_for_reading(source));
  if (reader_->file.handle() < 0) {
    throw Error("cannot open {}: {}. Check its permissions.", name_,
                std::generic_category().message(errno));
  }
}

InputPipe::~InputPipe() = default;

std::size_t InputPipe::read(std::span<std::uint8_t> bytes, const std::stop_token& stop) const {
  constexpr int longest_wait_ms = 50;
  const auto descriptor = static_cast<int>(reader_->file.handle());
  while (!stop.stop_requested()) {
    // Until its first writer has come, a named pipe reads as ended, but does not poll so.
    pollfd wanted{descriptor, POLLIN};
    if (poll(&wanted, 1, longest_wait_ms) <= 0) continue;
    const ssize_t got = ::read(descriptor, bytes.data(), bytes.size());
    if (got >= 0) return static_cast<std::size_t>(got);
    if (errno != EINTR && errno != EAGAIN) fail_input_pipe(name_, {errno, std::generic_category()});
  }
  return 0;
}

}  // namespace stereoscope
