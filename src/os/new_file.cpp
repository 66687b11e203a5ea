#include "os/new_file.hpp"

#include <atomic>

#include "base/error.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, std::error_code error) {
  const bool full = error == std::errc::no_space_on_device || error == std::errc::file_too_large;
  throw Error({ErrorKind::output}, "cannot write {}: {}. {}", path.string(), error.message(),
              full ? "Free some space, or choose another disk."
                   : "Check the disk and its permissions, or choose another place.");
}

[[noreturn]] void refuse(const fs::path& path) {
  throw Error({ErrorKind::output, "overwrite"},
              "{} is already there. Give another name, or add --overwrite.", path.string());
}

}  // namespace

fs::path file_replaced_by(const fs::path& path) {
  return path.empty() || is_written_in_place(path) ? fs::path() : canonical_name(followed(path));
}

void check_new_file(const fs::path& path, IfExists if_exists) {
  if (std::error_code ignored; type_of(path, ignored) == fs::file_type::directory)
    throw Error({ErrorKind::output}, "cannot write {}: it is a folder. Give a file's name.",
                path.string());
  const bool in_place = is_written_in_place(path);
  if (const std::string_view banned = letters_not_in_names();
      !in_place && path.filename().string().find_first_of(banned) != std::string::npos) {
    throw Error({ErrorKind::output},
                "cannot write {}: a name here cannot hold any of {}. Give another.", path.string(),
                banned);
  }
  if (!in_place && if_exists == IfExists::refuse && is_taken(path)) refuse(path);
  const fs::path changed =
      in_place ? path : folder_of(if_exists == IfExists::replace ? followed(path) : path);
  if (const std::error_code error = write_access(changed)) fail_to_write(path, error);
}

NewFile::NewFile(fs::path path, IfExists if_exists)
    : path_(std::move(path)), if_exists_(if_exists), in_place_(is_written_in_place(path_)) {
  check_new_file(path_, if_exists);
  if (!in_place_) {
    static std::atomic<unsigned> made = 0;
    if (if_exists == IfExists::replace) path_ = followed(path_);
    // A process that was killed may have left one behind.
    do {
      partial_ = path_.parent_path() / fmt::format("stereoscope.{}.{}.part", process_id(), made++);
    } while (is_taken(partial_));
  }
  std::error_code error;
  file_ = in_place_ ? NativeFile::open_in_place(path_, error) : NativeFile::create(partial_, error);
  if (error) fail_to_write(path_, error);
}

NewFile::~NewFile() {
  file_ = {};
  if (!partial_.empty()) remove_file(partial_);
}

void NewFile::append(std::span<const std::string_view> pieces) {
  check_not_deleted();
  if (const std::error_code error = file_.append(pieces)) {
    // What is written in place may follow the user's own bytes.
    if (!in_place_) file_.cut_to(size_);
    fail_to_write(path_, error);
  }
  for (const std::string_view piece : pieces) size_ += piece.size();
}

void NewFile::publish() {
  check_not_deleted();
  if (partial_.empty()) return;
  const fs::path wanted = path_;
  for (int number = 2;; ++number) {
    const std::error_code error = rename_file(partial_, path_, if_exists_ == IfExists::replace);
    if (!error) return partial_.clear();
    if (error != std::errc::file_exists || if_exists_ == IfExists::replace)
      fail_to_write(path_, error);
    if (if_exists_ == IfExists::refuse) refuse(path_);
    path_.replace_filename(
        fmt::format("{}_{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
}

void NewFile::write_whole(std::string_view content) {
  append({&content, 1});
  publish();
}

void NewFile::start_sync() const { file_.start_sync(); }

void NewFile::sync() const {
  if (const std::error_code error = file_.sync()) fail_to_write(path_, error);
  check_not_deleted();
}

void NewFile::check_not_deleted() const {
  if (!in_place_ && file_.is_deleted()) {
    throw Error(
        {ErrorKind::output},
        "{} was deleted or replaced while it was being written, so its content is lost. Run again, "
        "and leave the file in place.",
        path_.string());
  }
}

}  // namespace stereoscope
