#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/native_file.hpp"

namespace stereoscope {

/// A regular file, read at any offset. Errors name the file.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  [[nodiscard]] std::string name() const { return path_.string(); }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Fills `bytes`, or throws.
  void read(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  /// Up to `length` bytes: fewer at the end of the file.
  [[nodiscard]] std::string read_some(std::uint64_t offset, std::size_t length) const;

 private:
  std::filesystem::path path_;
  NativeFile file_;
  std::uint64_t size_ = 0;
};

/// Follows links. Unlike std::filesystem::status, it takes a path of any length on Windows too.
std::filesystem::file_type type_of(const std::filesystem::path& path, std::error_code& error);

/// As `lexically_normal` and `absolute`. On Windows, GCC's own would spoil a \\server\share.
std::filesystem::path normal_name(const std::filesystem::path& path);
std::filesystem::path absolute_name(const std::filesystem::path& path);

/// `any_of` is in lower case, as ".tif .tiff".
bool has_extension(const std::filesystem::path& path, std::string_view any_of);

/// The same under every name of a file, and nothing if there is no such file.
using FileIdentity = std::optional<std::pair<std::uint64_t, std::uint64_t>>;
FileIdentity identity_of(const std::filesystem::path& path);

/// What a shell's pattern matches, in any order. It may have `*`, `?`, `[]`, `{}` and `~`. On
/// Windows, case does not count and a backslash parts folders.
std::vector<std::filesystem::path> expand_glob(const std::string& pattern);

/// Writes a whole file. A failure leaves what was at `path` as it was.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace stereoscope
