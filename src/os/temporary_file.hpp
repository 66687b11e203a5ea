#pragma once

#include "base/immovable.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// A file in the folder for temporary files, which is gone however the process ends.
class TemporaryFile final : Immovable {
 public:
  /// Who opens `path`. On Windows, a file for a library stays behind if the process is killed.
  enum class Reader { input_file, library };

  explicit TemporaryFile(Reader reader = Reader::input_file);
  ~TemporaryFile() override;

  /// Throws rather than take the last tenth of the space that was free at the start.
  void append(std::string_view bytes);
  /// Throws if `append` would, for so many more bytes.
  void check_room_for(std::uint64_t bytes) const;
  /// Opens what was appended so far. The file lasts as long as this, or whatever opens it.
  [[nodiscard]] std::string path() const { return path_.string(); }
  [[nodiscard]] const NativeFile& native() const { return file_; }

 private:
  /// Each system's own. Sets `file_`, `path_` and `lingers_`.
  std::error_code create(Reader reader);

  std::filesystem::path folder_;
  std::filesystem::path path_;
  bool lingers_ = false;  ///< Whether it must be removed.
  NativeFile file_;
  std::uint64_t room_ = 0;
};

}  // namespace stereoscope
