#include "os/standard_output.hpp"

#include <io.h>

#include <cstdio>

#include "os/stream_errors.hpp"
#include "os/windows/blocking_calls.hpp"
#include "os/windows/win32.hpp"

namespace stereoscope {
namespace {

std::shared_ptr<const NativeFile> reserved_output() {
  static const auto reserved = [] {
    if (win32::is_console(GetStdHandle(STD_OUTPUT_HANDLE))) refuse_terminal_output();
    std::error_code error;
    auto copy =
        std::make_shared<NativeFile>(win32::duplicate(GetStdHandle(STD_OUTPUT_HANDLE), error));
    if (error) fail_standard_output(error);
    // This changes the process's standard handle too.
    _dup2(_fileno(stderr), _fileno(stdout));
    return copy;
  }();
  return reserved;
}

}  // namespace

struct PendingWrite {
  std::shared_ptr<const NativeFile> file = reserved_output();
  std::string bytes;
  std::error_code error;
};

bool is_standard_output(const std::filesystem::path& path) {
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  if (path == "/dev/stdout") return GetFileType(output) != FILE_TYPE_CHAR;
  const FileIdentity named = identity_of(path);
  return named && named == win32::identity_of(output);
}

void reserve_standard_output() { reserved_output(); }

std::error_code print_to_standard_output(std::string_view text) {
  // The C library would report a closed pipe as an invalid argument.
  std::error_code error;
  const NativeFile output = win32::duplicate(GetStdHandle(STD_OUTPUT_HANDLE), error);
  return error ? error : output.append({&text, 1});
}

struct StandardOutput::Writer {
  std::shared_ptr<PendingWrite> pending = std::make_shared<PendingWrite>();
  win32::BlockingCalls calls;
};

StandardOutput::StandardOutput() : writer_(std::make_unique<Writer>()) {}

StandardOutput::~StandardOutput() {
  CancelIoEx(win32::handle_of(*writer_->pending->file), nullptr);
}

bool StandardOutput::write(std::string_view bytes, const std::stop_token& stop) const {
  if (stop.stop_requested() || !writer_->calls.finish(stop)) return true;
  writer_->pending->bytes = bytes;
  writer_->calls.start([pending = writer_->pending] {
    const std::string_view all = pending->bytes;
    pending->error = pending->file->append({&all, 1});
  });
  if (!writer_->calls.finish(stop)) return true;
  const std::error_code error = writer_->pending->error;
  if (error && error != std::errc::broken_pipe) fail_standard_output(error);
  return !error;
}

}  // namespace stereoscope
