#include "os/new_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

/// The end of a chain of links, which need not exist. A link in /proc, where /dev/stdout and
/// /dev/fd/N lead, ends the chain: it stands for an open file, whose name is not ours to replace.
fs::path followed(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links) {
    struct statfs system {};
    if (statfs(folder_of(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC) break;
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

bool is_written_in_place(const fs::path& path) {
  std::error_code ignored;
  return fs::is_fifo(path, ignored) || fs::is_character_file(path, ignored) ||
         fs::is_symlink(followed(path), ignored);
}

/// Our own descriptor is shared: a second one for its file would write at a place of its own.
std::FILE* open_in_place(const fs::path& path) {
  std::error_code ignored;
  const fs::path link = followed(path);
  const std::optional<int> own = parse_number<int>(link.filename().string());
  if (!own || !fs::is_regular_file(path, ignored) ||
      fs::canonical(folder_of(link), ignored) != fs::canonical("/proc/self/fd", ignored))
    return std::fopen(path.c_str(), "abe");
  const int copy = fcntl(*own, F_DUPFD_CLOEXEC, 0);  // NOLINT(*-vararg)
  std::FILE* file = fdopen(copy, "wb");
  if (file == nullptr) close(copy);
  return file;
}

[[noreturn]] void fail_to_write(const fs::path& path, int error) {
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  throw Error({ErrorKind::output}, "cannot write {}: {}. {}", path.string(),
              std::generic_category().message(error),
              full ? "Free some space, or choose another disk."
                   : "Check the disk and its permissions, or choose another place.");
}

[[noreturn]] void refuse(const fs::path& path) {
  throw Error({ErrorKind::output, "overwrite"},
              "{} is already there. Give another name, or add --overwrite.", path.string());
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

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

fs::path file_replaced_by(const fs::path& path) {
  std::error_code ignored;
  if (path.empty() || is_written_in_place(path)) return {};
  return fs::weakly_canonical(fs::absolute(followed(path), ignored), ignored);
}

void check_new_file(const fs::path& path, IfExists if_exists) {
  if (std::error_code ignored; fs::is_directory(path, ignored))
    throw Error({ErrorKind::output}, "cannot write {}: it is a folder. Give a file's name.",
                path.string());
  const bool in_place = is_written_in_place(path);
  if (!in_place && if_exists == IfExists::refuse && is_taken(path)) refuse(path);
  const fs::path changed =
      in_place ? path : folder_of(if_exists == IfExists::replace ? followed(path) : path);
  if (access(changed.c_str(), W_OK) != 0) fail_to_write(path, errno);
}

NewFile::NewFile(fs::path path, IfExists if_exists)
    : path_(std::move(path)), if_exists_(if_exists), in_place_(is_written_in_place(path_)) {
  check_new_file(path_, if_exists);
  if (!in_place_) {
    static std::atomic<unsigned> made = 0;
    if (if_exists == IfExists::replace) path_ = followed(path_);
    // A process that was killed may have left one behind.
    do {
      partial_ = path_.parent_path() / fmt::format("stereoscope.{}.{}.part", getpid(), made++);
    } while (is_taken(partial_));
  }
  file_ = FileHandle(in_place_ ? open_in_place(path_) : std::fopen(partial_.c_str(), "abxe"));
  if (!file_) fail_to_write(path_, errno);
}

NewFile::~NewFile() {
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

void NewFile::append(std::span<const std::string_view> pieces) {
  std::vector<iovec> vectors;
  std::uint64_t total = 0;
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) vectors.push_back({const_cast<char*>(piece.data()), piece.size()});
    total += piece.size();
  }
  check_not_deleted();
  for (std::span<iovec> left(vectors); !left.empty();) {
    const ssize_t written = writev(descriptor(), left.data(), static_cast<int>(left.size()));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) {
      const int error = errno;
      // What is written in place may follow the user's own bytes.
      [[maybe_unused]] const bool cut_back =
          !in_place_ && ftruncate(descriptor(), static_cast<off_t>(size_)) == 0;
      fail_to_write(path_, error);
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
  check_not_deleted();
  if (partial_.empty()) return;
  if (if_exists_ == IfExists::replace) {
    if (std::rename(partial_.c_str(), path_.c_str()) != 0) fail_to_write(path_, errno);
    return partial_.clear();
  }
  const fs::path wanted = path_;
  for (int number = 2;; ++number) {
    const int error = rename_unless_taken(partial_, path_);
    if (error == 0) return partial_.clear();
    if (error != EEXIST) fail_to_write(path_, error);
    if (if_exists_ == IfExists::refuse) refuse(path_);
    path_.replace_filename(
        fmt::format("{}_{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
}

void NewFile::write_whole(std::string_view content) {
  append({&content, 1});
  publish();
}

void NewFile::start_sync() const { sync_file_range(descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE); }

void NewFile::sync() const {
  if (fdatasync(descriptor()) != 0 && errno != EINVAL) fail_to_write(path_, errno);
  check_not_deleted();
}

void NewFile::check_not_deleted() const {
  struct stat status {};
  if (!in_place_ && fstat(descriptor(), &status) == 0 && status.st_nlink == 0) {
    throw Error(
        {ErrorKind::output},
        "{} was deleted or replaced while it was being written, so its content is lost. Run again, "
        "and leave the file in place.",
        path_.string());
  }
}

int NewFile::descriptor() const { return fileno(file_.get()); }

}  // namespace stereoscope
