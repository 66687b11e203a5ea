#include "os/native_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <vector>

#include "base/text.hpp"
#include "os/new_file.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

/// A full quota has no generic code, and the same remedy as a full disk.
std::error_code last_error() { return {errno == EDQUOT ? ENOSPC : errno, std::generic_category()}; }

std::error_code error_unless(bool done) { return done ? std::error_code() : last_error(); }

NativeFile opened(int descriptor, std::error_code& error) {
  error = error_unless(descriptor >= 0);
  return NativeFile(descriptor);
}

NativeFile open_with(const fs::path& path, int flags, std::error_code& error) {
  return opened(open(path.c_str(), flags | O_CLOEXEC, DEFFILEMODE), error);  // NOLINT(*-vararg)
}

int descriptor_of(const NativeFile& file) { return static_cast<int>(file.handle()); }

}  // namespace

void NativeFile::release(std::intptr_t above_handle) noexcept {
  close(static_cast<int>(above_handle - 1));
}

NativeFile NativeFile::open_to_read(const fs::path& path, std::error_code& error) {
  return open_with(path, O_RDONLY, error);
}

NativeFile NativeFile::create(const fs::path& path, std::error_code& error) {
  return open_with(path, O_WRONLY | O_APPEND | O_CREAT | O_EXCL, error);
}

// Our own descriptor is shared: a second one for its file would write at a place of its own.
NativeFile NativeFile::open_in_place(const fs::path& path, std::error_code& error) {
  std::error_code ignored;
  const fs::path link = followed(path);
  const std::optional<int> own = parse_number<int>(link.filename().string());
  if (!own || !fs::is_regular_file(path, ignored) ||
      fs::canonical(folder_of(link), ignored) != fs::canonical("/proc/self/fd", ignored))
    return open_with(path, O_WRONLY | O_APPEND, error);
  return opened(fcntl(*own, F_DUPFD_CLOEXEC, 0), error);  // NOLINT(*-vararg)
}

std::uint64_t NativeFile::size(std::error_code& error) const {
  struct stat status {};
  error = error_unless(fstat(descriptor_of(*this), &status) == 0);
  return static_cast<std::uint64_t>(status.st_size);
}

std::size_t NativeFile::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes,
                                std::error_code& error) const {
  for (;;) {
    const ssize_t got =
        pread(descriptor_of(*this), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    error = error_unless(got >= 0);
    if (error != std::errc::interrupted) return error ? 0 : static_cast<std::size_t>(got);
  }
}

std::error_code NativeFile::append(std::span<const std::string_view> pieces) const {
  std::vector<iovec> vectors;
  for (const std::string_view piece : pieces) {
    if (!piece.empty()) vectors.push_back({const_cast<char*>(piece.data()), piece.size()});
  }
  for (std::span<iovec> left(vectors); !left.empty();) {
    const ssize_t written =
        writev(descriptor_of(*this), left.data(), static_cast<int>(left.size()));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return last_error();
    auto done = static_cast<std::size_t>(written);
    for (; !left.empty() && done >= left.front().iov_len; left = left.subspan(1))
      done -= left.front().iov_len;
    if (!left.empty())
      left.front() = {static_cast<char*>(left.front().iov_base) + done,
                      left.front().iov_len - done};
  }
  return {};
}

void NativeFile::cut_to(std::uint64_t size) const {
  [[maybe_unused]] const int result = ftruncate(descriptor_of(*this), static_cast<off_t>(size));
}

void NativeFile::start_sync() const {
  sync_file_range(descriptor_of(*this), 0, 0, SYNC_FILE_RANGE_WRITE);
}

std::error_code NativeFile::sync() const {
  return error_unless(fdatasync(descriptor_of(*this)) == 0 || errno == EINVAL);
}

bool NativeFile::is_deleted() const {
  struct stat status {};
  return fstat(descriptor_of(*this), &status) == 0 && status.st_nlink == 0;
}

// A link in /proc, where /dev/stdout and /dev/fd/N lead, ends the chain: it stands for an open
// file, whose name is not ours to replace.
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

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

FileIdentity identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair{status.st_dev, status.st_ino};
}

fs::file_type type_of(const fs::path& path, std::error_code& error) {
  return fs::status(path, error).type();
}

fs::path normal_name(const fs::path& path) { return path.lexically_normal(); }

fs::path absolute_name(const fs::path& path) { return fs::absolute(path); }

std::string_view letters_not_in_names() { return ""; }

fs::path canonical_name(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

std::error_code write_access(const fs::path& path) {
  return error_unless(access(path.c_str(), W_OK) == 0);
}

std::error_code rename_file(const fs::path& from, const fs::path& to, bool replace) {
  if (!replace) {
    if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return {};
    if (errno != EINVAL && errno != ENOSYS) return last_error();
    // Network and FUSE file systems may lack that flag.
    if (is_taken(to)) return std::make_error_code(std::errc::file_exists);
  }
  return error_unless(std::rename(from.c_str(), to.c_str()) == 0);
}

void remove_file(const fs::path& path) noexcept { unlink(path.c_str()); }

int process_id() { return getpid(); }

}  // namespace stereoscope
