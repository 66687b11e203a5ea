#pragma once

#include "os/files.hpp"

namespace stereoscope {

/// A file with no name in the folder for temporary files, so that it is gone however the process
/// ends.
class TemporaryFile {
 public:
  TemporaryFile();

  /// Throws rather than take the last tenth of the space that was free at the start.
  void append(std::string_view bytes);
  /// Throws if `append` would, for so many more bytes.
  void check_room_for(std::uint64_t bytes) const;
  /// Opens what was appended so far. The file lasts as long as this, or whatever opens it.
  [[nodiscard]] std::string path() const;

 private:
  std::filesystem::path folder_;
  FileHandle file_;
  std::uint64_t room_ = 0;
};

}  // namespace stereoscope
