#include "os/temporary_file.hpp"

#include <fmt/format.h>

#include <atomic>

#include "os/windows/win32.hpp"

namespace stereoscope {

std::error_code TemporaryFile::create(Reader reader) {
  static std::atomic<unsigned> made = 0;
  // `fopen` cannot open a file that is to go when it is closed.
  const DWORD flags =
      FILE_ATTRIBUTE_TEMPORARY | (reader == Reader::library ? 0 : FILE_FLAG_DELETE_ON_CLOSE);
  for (;;) {
    path_ = folder_ / fmt::format("stereoscope.{}.{}.tmp", process_id(), made++);
    HANDLE file = CreateFileW(win32::long_name(path_).c_str(), GENERIC_READ | GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              CREATE_NEW, flags, nullptr);
    const std::error_code error = win32::error_unless(file != INVALID_HANDLE_VALUE);
    if (error == std::errc::file_exists) continue;
    file_ = win32::adopt(file);
    lingers_ = !error && reader == Reader::library;
    return error;
  }
}

}  // namespace stereoscope
