#include "os/temporary_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"

namespace stereoscope {
namespace {

[[noreturn]] void fail_in_temporary_folder(const std::filesystem::path& folder, int error) {
  throw Error("cannot write a temporary file{}: {}. Set TMPDIR to a folder with enough space.",
              folder.empty() ? "" : " in " + folder.string(),
              std::generic_category().message(error));
}

}  // namespace

TemporaryFile::TemporaryFile() {
  std::error_code error;
  folder_ = std::filesystem::temp_directory_path(error);
  if (!error) room_ = std::filesystem::space(folder_, error).available / 10 * 9;
  if (error) fail_in_temporary_folder(folder_, error.value());
  std::string name = (folder_ / "stereoscope.XXXXXX").string();
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) fail_in_temporary_folder(folder_, errno);
  unlink(name.c_str());
  file_ = FileHandle(fdopen(descriptor, "wb"));
  if (file_) return;
  close(descriptor);
  throw std::bad_alloc();
}

void TemporaryFile::check_room_for(std::uint64_t bytes) const {
  if (bytes > room_) fail_in_temporary_folder(folder_, ENOSPC);
}

void TemporaryFile::append(std::string_view bytes) {
  check_room_for(bytes.size());
  room_ -= bytes.size();
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      std::fflush(file_.get()) != 0)
    fail_in_temporary_folder(folder_, errno);
}

std::string TemporaryFile::path() const {
  return fmt::format("/proc/self/fd/{}", fileno(file_.get()));
}

}  // namespace stereoscope
