#include "core/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#include "core/error.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const fs::path& path, std::string_view cause) {
  throw Error("cannot write {}: {}. Choose another place, or check its permissions and free space.",
              path.string(), cause);
}

bool write_through(const fs::path& path, std::string_view content) {
  std::ofstream stream(path, std::ios::binary);
  stream.write(content.data(), static_cast<std::streamsize>(content.size()));
  stream.close();
  return stream.good();
}

/// Renaming over a device, pipe or link would replace it instead of writing to it.
bool must_write_in_place(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  return fs::exists(status) && !fs::is_regular_file(status);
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

void write_file(const fs::path& path, std::string_view content) {
  if (must_write_in_place(path)) {
    if (!write_through(path, content)) fail_to_write(path, last_error());
    return;
  }
  const fs::path partial = fmt::format("{}.{}.part", path.string(), getpid());
  if (!write_through(partial, content) || std::rename(partial.c_str(), path.c_str()) != 0) {
    const std::string cause = last_error();
    std::error_code ignored;
    fs::remove(partial, ignored);
    fail_to_write(path, cause);
  }
}

void check_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail_to_write(path, "it is a folder");
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (access((must_write_in_place(path) ? path : folder).c_str(), W_OK) != 0) {
    fail_to_write(path, last_error());
  }
}

}  // namespace stereoscope
