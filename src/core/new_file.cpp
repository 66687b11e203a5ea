#include "core/new_file.hpp"

#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <vector>

#include "core/error.hpp"
#include "core/files.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_fifo(path, ignored) || fs::is_character_file(path, ignored) ||
         path == "/dev/stdout" || path == "/dev/stderr";
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

[[noreturn]] void refuse(const fs::path& path) {
  throw Error("{} is already there. Give another name, or add --overwrite.", path.string());
}

/// 0, or the error.
int rename_unless_taken(const fs::path& from, const fs::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return 0;
  if (errno != EINVAL && errno != ENOSYS) return errno;
  // Network and FUSE file systems may lack that flag.
  if (is_taken(to)) return EEXIST;
  return std::rename(from.c_str(), to.c_str()) == 0 ? 0 : errno;
}

}  // namespace

void check_new_file(const fs::path& path, IfTaken if_taken) {
  check_writable(path);
  if (if_taken == IfTaken::refuse && is_taken(path) && !is_stream(path)) refuse(path);
}

void NewFile::close(std::FILE* file) noexcept { static_cast<void>(std::fclose(file)); }

NewFile::NewFile(fs::path path, IfTaken if_taken) : path_(std::move(path)), if_taken_(if_taken) {
  check_new_file(path_, if_taken);
  if (!is_stream(path_)) {
    static std::atomic<unsigned> made = 0;
    if (if_taken == IfTaken::replace && fs::is_symlink(path_)) path_ = fs::weakly_canonical(path_);
    // A process that was killed may have left one behind.
    do {
      partial_ = path_.parent_path() / fmt::format("stereoscope.{}.{}.part", getpid(), made++);
    } while (is_taken(partial_));
  }
  file_ = decltype(file_)(std::fopen(current_path().c_str(), partial_.empty() ? "abe" : "abxe"));
  if (!file_) fail(errno);
}

NewFile::~NewFile() {
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

void NewFile::fail(int error) const {
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  throw Error("cannot write {}: {}. {}", path_.string(), std::generic_category().message(error),
              full ? "Free some space, or choose another disk."
                   : "Check the disk and its permissions, or choose another place.");
}

void NewFile::append(std::span<const std::string_view> pieces) {
  std::vector<iovec> vectors;
  std::uint64_t total = 0;
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) vectors.push_back({const_cast<char*>(piece.data()), piece.size()});
    total += piece.size();
  }
  const int descriptor = fileno(file_.get());
  for (std::span<iovec> left(vectors); !left.empty();) {
    const ssize_t written = writev(descriptor, left.data(), static_cast<int>(left.size()));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) {
      const int error = errno;
      [[maybe_unused]] const int unless_a_stream = ftruncate(descriptor, static_cast<off_t>(size_));
      fail(error);
    }
    auto done = static_cast<std::size_t>(written);
    for (; !left.empty() && done >= left.front().iov_len; left = left.subspan(1))
      done -= left.front().iov_len;
    if (!left.empty())
      left.front() = {static_cast<char*>(left.front().iov_base) + done,
                      left.front().iov_len - done};
  }
  size_ += total;
}

void NewFile::publish() {
  if (partial_.empty()) return;
  if (if_taken_ == IfTaken::replace) {
    if (std::rename(partial_.c_str(), path_.c_str()) != 0) fail(errno);
    return partial_.clear();
  }
  const fs::path wanted = path_;
  for (int number = 2;; ++number) {
    const int error = rename_unless_taken(partial_, path_);
    if (error == 0) return partial_.clear();
    if (error != EEXIST) fail(error);
    if (if_taken_ == IfTaken::refuse) refuse(path_);
    path_.replace_filename(
        fmt::format("{}_{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
}

void NewFile::write_whole(std::string_view content) {
  append({&content, 1});
  publish();
}

void NewFile::start_sync() const {
  sync_file_range(fileno(file_.get()), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void NewFile::sync() const {
  if (fdatasync(fileno(file_.get())) != 0 && errno != EINVAL) fail(errno);
}

}  // namespace stereoscope
