#include "os/input_pipe.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "os/stream_errors.hpp"
#include "os/windows/blocking_calls.hpp"
#include "os/windows/win32.hpp"

namespace stereoscope {

/// What one read left.
struct PipeBuffer {
  NativeFile file;
  std::vector<std::uint8_t> room = std::vector<std::uint8_t>(1 << 20);
  std::span<std::uint8_t> unread;
  std::error_code error;

  /// Waits for some bytes, then takes what else has come: a pipe may hold as little as 4 kB.
  void fill() {
    HANDLE handle = win32::handle_of(file);
    DWORD filled = 0;
    DWORD got = 0;
    DWORD waiting = 0;
    do {
      error = win32::error_unless(ReadFile(handle, &room[filled],
                                           static_cast<DWORD>(room.size()) - filled, &got,
                                           nullptr) != 0 ||
                                  GetLastError() == ERROR_MORE_DATA);
      filled += got;
      // A writer's empty write is not the end of a pipe.
    } while (!error && filled < room.size() &&
             PeekNamedPipe(handle, nullptr, 0, nullptr, &waiting, nullptr) != 0 &&
             (waiting > 0 || filled == 0));
    unread = std::span(room).first(filled);
  }
};

struct InputPipe::Reader {
  std::shared_ptr<PipeBuffer> buffer = std::make_shared<PipeBuffer>();
  win32::BlockingCalls calls;
};

bool is_pipe(const std::string& source) {
  return is_standard_input(source) || win32::is_pipe_name(win32::to_wide(source));
}

InputPipe::InputPipe(const std::string& source)
    : name_(name_of(source)), reader_(std::make_unique<Reader>()) {
  std::error_code error;
  if (!is_standard_input(source)) {
    reader_->buffer->file = NativeFile::open_to_read(source, error);
  } else if (win32::is_console(GetStdHandle(STD_INPUT_HANDLE))) {
    refuse_terminal_input();
  } else {
    reader_->buffer->file = win32::duplicate(GetStdHandle(STD_INPUT_HANDLE), error);
  }
  if (error)
    throw Error("cannot open {}: {}. Start the program that feeds it first.", name_,
                error.message());
}

InputPipe::~InputPipe() { CancelIoEx(win32::handle_of(reader_->buffer->file), nullptr); }

std::size_t InputPipe::read(std::span<std::uint8_t> bytes, const std::stop_token& stop) const {
  PipeBuffer& buffer = *reader_->buffer;
  if (stop.stop_requested() || !reader_->calls.finish(stop)) return 0;
  if (buffer.unread.empty() && !buffer.error) {
    reader_->calls.start([owner = reader_->buffer] { owner->fill(); });
    if (!reader_->calls.finish(stop)) return 0;
  }
  if (buffer.unread.empty() && buffer.error && buffer.error != std::errc::broken_pipe)
    fail_input_pipe(name_, buffer.error);
  const std::size_t count = std::min(bytes.size(), buffer.unread.size());
  std::copy_n(buffer.unread.begin(), count, bytes.begin());
  buffer.unread = buffer.unread.subspan(count);
  return count;
}

}  // namespace stereoscope
