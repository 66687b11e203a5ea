#include "os/files.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/new_file.hpp"

namespace stereoscope {

namespace fs = std::filesystem;

InputFile::InputFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_type type = type_of(path_, error);
  if (error) throw Error("cannot open {}: {}. Check the path.", name(), error.message());
  if (type != fs::file_type::regular)
    throw Error("{} is not a regular file. Name a file on disk.", name());
  file_ = NativeFile::open_to_read(path_, error);
  if (!error) size_ = file_.size(error);
  if (error) throw Error("cannot open {}: {}. Check its permissions.", name(), error.message());
}

void InputFile::read(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    std::error_code error;
    const std::size_t got = file_.read_at(offset, bytes, error);
    if (got == 0) {
      throw Error("cannot read {} at byte {}: {}. Check that the file is whole.", name(), offset,
                  error ? error.message() : "it ends there");
    }
    offset += got;
    bytes = bytes.subspan(got);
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

void write_file(const fs::path& path, std::string_view content) {
  NewFile(path, IfExists::replace).write_whole(content);
}

}  // namespace stereoscope
