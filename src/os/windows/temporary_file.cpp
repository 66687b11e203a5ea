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
    std::error_code error;
    file_ = win32::open_with(path_, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, error, flags);
    if (error == std::errc::file_exists) continue;
    lingers_ = !error && reader == Reader::library;
    return error;
  }
}

}  // namespace stereoscope
