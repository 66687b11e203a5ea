#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "formats/frame_file.hpp"

namespace stereoscope {

/// The frames of a file, folder or glob, in one format: the files' own, completed by the options
/// and then by the first file's name. Holds one file open at a time. For one thread at a time.
class Sequence {
 public:
  Sequence(std::string source, const RawOptions& given);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const RawFormat& format() const { return format_; }
  [[nodiscard]] std::string_view container() const { return container_; }
  [[nodiscard]] const std::optional<FileLevels>& levels() const { return levels_; }
  [[nodiscard]] std::size_t count() const { return ends_.back(); }

  /// The files' names without extensions, if each file is one frame; otherwise empty.
  [[nodiscard]] std::vector<std::string> frame_names() const;
  /// In seconds, if every frame has one; otherwise empty.
  std::vector<double> timestamps();

  /// Writes `format().used_bytes()` bytes. Throws for a damaged frame; others can still be read.
  void read(std::size_t index, std::uint8_t* out);

 private:
  void index_files(const std::vector<std::filesystem::path>& paths);
  void settle_format(const RawOptions& given, const RawOptions& named);
  /// Opens the frame's file, and gives the frame's place in it.
  std::size_t seek(std::size_t index);

  std::string name_;
  RawOptions options_;
  std::vector<std::filesystem::path> paths_;
  std::vector<std::size_t> ends_;  ///< Frames up to and including each file.
  std::unique_ptr<FrameFile> open_;
  std::size_t open_index_ = 0;

  std::string_view container_;
  std::optional<FileLevels> levels_;
  RawFormat stored_;
  RawFormat format_;
  std::vector<std::uint8_t> three_channels_;
};

}  // namespace stereoscope
