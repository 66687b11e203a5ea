#include "os/files.hpp"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/new_file.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

InputFile::InputFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (error) throw Error("cannot open {}: {}. Check the path.", name(), error.message());
  if (!fs::is_regular_file(status)) {
    throw Error("{} is not a regular file. Name a file on disk.", name());
  }
  file_ = FileHandle(std::fopen(path_.c_str(), "rbe"));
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

FileIdentity identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair{status.st_dev, status.st_ino};
}

std::vector<fs::path> expand_glob(const std::string& pattern) {
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it races only with changes to the environment or locale
  if (glob(pattern.c_str(), GLOB_NOSORT | GLOB_BRACE | GLOB_TILDE, nullptr, &matches) != 0)
    return {};
  return {matches.gl_pathv, matches.gl_pathv + matches.gl_pathc};
}

void write_file(const fs::path& path, std::string_view content) {
  NewFile(path, IfExists::replace).write_whole(content);
}

}  // namespace stereoscope
