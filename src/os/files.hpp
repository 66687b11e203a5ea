#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/unique_handle.hpp"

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
  static void close(std::FILE* file) noexcept;

  std::filesystem::path path_;
  UniqueHandle<std::FILE*, close> file_;
  std::uint64_t size_ = 0;
};

/// `any_of` is in lower case, as ".tif .tiff".
bool has_extension(const std::filesystem::path& path, std::string_view any_of);

/// Writes a whole file. A failure leaves what was at `path` as it was.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace stereoscope
