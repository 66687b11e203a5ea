#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "base/immovable.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// What to do if a file's name is taken. `number` tries "name_2.ext", "name_3.ext" and so on.
enum class IfExists { refuse, replace, number };

constexpr IfExists if_exists(bool overwrite) {
  return overwrite ? IfExists::replace : IfExists::refuse;
}

/// By a file, a folder or a link, even one that leads nowhere.
bool is_taken(const std::filesystem::path& path);

/// The one name of the file that writing to `path` replaces. Empty if it is written in place.
std::filesystem::path file_replaced_by(const std::filesystem::path& path);

/// Throws now if a `NewFile` would be refused later.
void check_new_file(const std::filesystem::path& path, IfExists if_exists);

/// A file that grows under a temporary name until it is published, and is removed if it never is.
/// So nothing is replaced by a file that holds nothing. Pipes, devices and open descriptors are
/// written in place.
class NewFile : Immovable {
 public:
  NewFile(std::filesystem::path path, IfExists if_exists);
  ~NewFile() override;

  /// Appends all the pieces. If it throws, a file on disk is as it was before, or was deleted.
  void append(std::span<const std::string_view> pieces);
  /// Gives the file its name, if it has not got it yet. It may go on growing.
  void publish();
  /// Appends and publishes.
  void write_whole(std::string_view content);
  /// Starts moving what was appended to the disk, without waiting for it.
  void start_sync() const;
  void sync() const;
  /// Throws if the file has been deleted, so that what is written to it is lost.
  void check_not_deleted() const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// For another program that does the writing.
  [[nodiscard]] const std::filesystem::path& current_path() const {
    return partial_.empty() ? path_ : partial_;
  }
  [[nodiscard]] const NativeFile& native() const { return file_; }
  /// Whether this is a pipe, a device or an open descriptor.
  [[nodiscard]] bool in_place() const { return in_place_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;
  IfExists if_exists_;
  bool in_place_;
  NativeFile file_;
  std::uint64_t size_ = 0;
};

}  // namespace stereoscope
