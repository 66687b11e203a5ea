#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "io/frames/frame_file.hpp"

namespace stereoscope {

/// One file's place in a sequence. A file that cannot be opened stands for one frame.
struct FileSpan {
  std::string name;  ///< Without folder and extension.
  std::size_t first = 0;
  std::size_t count = 1;
  bool readable = true;
  bool cut_short = false;
};

/// What a sequence must know of a source that holds both eyes.
struct SharedFrames {
  bool in_columns = false;    ///< Frames are read with their columns separated.
  bool two_patterns = false;  ///< The caller overrules the right eye's pattern.
  bool as_stated = false;     ///< The caller splits the frames as their files say.
  std::size_t track = 0;      ///< The eye to read, of files that have a track for each.
};

/// The frames of a file, folder or glob, upright. Their format is the files' own, completed by the
/// options and then by the files' names. Holds one file open at a time. For one thread at a time.
class Sequence {
 public:
  Sequence(std::string source, const RawOptions& given, SharedFrames shared = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Of the first frame that can be read.
  [[nodiscard]] const RawFormat& format() const { return format_; }
  [[nodiscard]] std::string_view container() const { return container_; }
  [[nodiscard]] const std::optional<FileLevels>& levels() const { return levels_; }
  /// What the files say, of the upright frames.
  [[nodiscard]] const StatedLayout& layout() const { return layout_; }
  [[nodiscard]] std::size_t count() const { return files_.back().first + files_.back().count; }
  [[nodiscard]] const std::vector<FileSpan>& files() const { return files_; }
  /// Of the file that holds this frame. For any thread.
  [[nodiscard]] const std::filesystem::path& path_of(std::size_t index) const;

  /// The files' names, if each file is one frame; otherwise empty.
  [[nodiscard]] std::vector<std::string> frame_names() const;
  /// From the files or their names, if every frame has one and they never fall; otherwise empty.
  [[nodiscard]] const std::vector<Duration>& times() const { return times_; }
  /// Overrules those, with one for every frame.
  void set_times(std::vector<Duration> times) { times_ = std::move(times); }

  /// A file's name or orientation tag can give it another format than the first. `pattern`
  /// overrules the stored frame's. Throws for a damaged frame.
  RawFormat format_of(std::size_t index, std::optional<Pattern> pattern = {});
  /// Writes `format_of(index).used_bytes()` bytes. Throws for a damaged frame; others can still be
  /// read.
  void read(std::size_t index, std::uint8_t* out);

 private:
  /// Gives its first frame.
  std::vector<std::uint8_t> open_first_readable();
  void adopt_format(std::vector<std::uint8_t> first);
  void index_files();
  void check_depth();
  void find_times(const std::vector<std::optional<Duration>>& stamps);
  /// What a file's name says, completed by the first file's.
  [[nodiscard]] RawOptions named_options(std::size_t file) const;
  [[nodiscard]] RawFormat unturned_format(const RawFormat& stored, const RawOptions& named) const;
  void open(std::size_t file);
  /// Opens the frame's file, and gives the frame's place in it.
  std::size_t seek(std::size_t index);
  int orientation(std::size_t place);
  void read_unturned(std::size_t place, std::uint8_t* out);

  std::string name_;
  RawOptions given_;
  SharedFrames shared_;
  std::vector<std::filesystem::path> paths_;
  std::vector<FileSpan> files_;
  std::vector<Duration> times_;

  std::size_t first_file_ = 0;  ///< The first that can be read, which these are of.
  RawOptions first_named_;
  std::string_view container_;
  std::optional<FileLevels> levels_;
  StatedLayout layout_;
  RawFormat stored_;
  RawFormat format_;
  bool one_channel_ = true;

  std::unique_ptr<FrameFile> open_;
  std::size_t open_index_ = 0;
  RawFormat open_format_;  ///< Before it is turned.

  std::set<int> logged_orientations_;
  std::set<std::size_t> warned_files_;
  std::vector<std::uint8_t> three_channels_;
  std::vector<std::uint8_t> unturned_;
};

}  // namespace stereoscope
