#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <system_error>

#include "base/unique_handle.hpp"

// What each system supplies to the portable files of this folder. Errors are the generic ones
// wherever one fits, so that messages are the same on every system.
namespace stereoscope {

/// An open file, which may be renamed or deleted meanwhile. No child process inherits it.
class NativeFile {
 public:
  NativeFile() = default;
  /// Takes over a descriptor or a HANDLE. -1 is neither.
  explicit NativeFile(std::intptr_t handle) : above_handle_(handle + 1) {}

  static NativeFile open_to_read(const std::filesystem::path& path, std::error_code& error);
  /// Fails if the name is taken.
  static NativeFile create(const std::filesystem::path& path, std::error_code& error);
  /// For a path that `is_written_in_place`.
  static NativeFile open_in_place(const std::filesystem::path& path, std::error_code& error);

  [[nodiscard]] std::intptr_t handle() const { return above_handle_.get() - 1; }
  [[nodiscard]] std::uint64_t size(std::error_code& error) const;
  /// Gives the count of bytes read: 0 at the end. For any number of threads at once.
  std::size_t read_at(std::uint64_t offset, std::span<std::uint8_t> bytes,
                      std::error_code& error) const;

  [[nodiscard]] std::error_code append(std::span<const std::string_view> pieces) const;
  /// Does what it can.
  void cut_to(std::uint64_t size) const;
  void start_sync() const;
  [[nodiscard]] std::error_code sync() const;
  [[nodiscard]] bool is_deleted() const;

 private:
  static void release(std::intptr_t above_handle) noexcept;

  UniqueHandle<std::intptr_t, release> above_handle_;
};

/// Whether it is a pipe, a device or an open descriptor, as /dev/stdout.
bool is_written_in_place(const std::filesystem::path& path);
/// The end of a chain of links.
std::filesystem::path followed(std::filesystem::path path);
/// The same for every spelling of a path, whether or not it exists.
std::filesystem::path canonical_name(const std::filesystem::path& path);
/// What a file's name may not hold, beside a folder's separator.
std::string_view letters_not_in_names();
/// Why this folder or device cannot be written to, as far as that can be told without trying.
std::error_code write_access(const std::filesystem::path& path);
/// In one step, so that `to` is never half written.
std::error_code rename_file(const std::filesystem::path& from, const std::filesystem::path& to,
                            bool replace);
void remove_file(const std::filesystem::path& path) noexcept;

int process_id();

inline std::filesystem::path folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace stereoscope
