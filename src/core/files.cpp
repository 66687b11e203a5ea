#include "core/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/error.hpp"
#include "core/new_file.hpp"
#include "core/text.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const fs::path& path, std::string_view cause) {
  throw Error("cannot write {}: {}. Choose another place, or check its permissions and free space.",
              path.string(), cause);
}

}  // namespace

void InputFile::close(std::FILE* file) noexcept { static_cast<void>(std::fclose(file)); }

InputFile::InputFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (error) throw Error("cannot open {}: {}. Check the path.", name(), error.message());
  if (!fs::is_regular_file(status)) {
    throw Error("{} is not a regular file. Name a file on disk.", name());
  }
  file_ = decltype(file_)(std::fopen(path_.c_str(), "rbe"));
  if (!file_) throw Error("cannot open {}: {}. Check its permissions.", name(), last_error());
  size_ = fs::file_size(path_);
}

void InputFile::read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got =
        pread(fileno(file_.get()), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) {
      throw Error("cannot read {} at byte {}: {}. Check that the file is whole.", name(), offset,
                  got == 0 ? "it ends there" : last_error());
    }
    offset += static_cast<std::uint64_t>(got);
    bytes = bytes.subspan(static_cast<std::size_t>(got));
  }
}

std::string InputFile::read_some(std::uint64_t offset, std::size_t length) const {
  std::string text(std::min<std::uint64_t>(length, size_ - std::min(offset, size_)), '\0');
  read(offset, {reinterpret_cast<std::uint8_t*>(text.data()), text.size()});
  return text;
}

bool has_extension(const fs::path& path, std::string_view any_of) {
  const std::string name = to_lower(path.filename().string());
  return std::ranges::any_of(split(any_of, " "),
                             [&](std::string_view end) { return name.ends_with(end); });
}

void write_file(const fs::path& path, std::string_view content) {
  NewFile(path, IfTaken::replace).write_whole(content);
}

void check_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail_to_write(path, "it is a folder");
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  // A regular file is replaced by a new one in its folder; a device, pipe or link is written to.
  const fs::file_status status = fs::symlink_status(path, ignored);
  const bool written_to = fs::exists(status) && !fs::is_regular_file(status);
  if (access((written_to ? path : folder).c_str(), W_OK) != 0) {
    fail_to_write(path, last_error());
  }
}

}  // namespace stereoscope
