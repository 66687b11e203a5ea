#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/immovable.hpp"
#include "base/time.hpp"
#include "image/colour.hpp"
#include "image/raw_format.hpp"
#include "io/frames/stated_layout.hpp"

namespace stereoscope {

/// One file of frames, all of one format, read in any order by one thread at a time.
class FrameFile : Immovable {
 public:
  [[nodiscard]] virtual std::string_view container() const = 0;
  /// At least 1.
  [[nodiscard]] virtual std::size_t count() const { return 1; }
  /// The frames before this one are damaged. They keep their places, so that the rest stay paired.
  [[nodiscard]] virtual std::size_t first_whole() const { return 0; }
  /// As the file has it; `mono` where it names no pattern. May decode the first frame.
  virtual RawFormat format() = 0;
  /// Of frames that must be decoded, without decoding one; nothing for other frames.
  virtual std::optional<Size> encoded_size() { return std::nullopt; }
  /// The EXIF tag, from 1 (upright) to 8. Frames are read as stored, and not turned.
  virtual int orientation(std::size_t /*index*/) { return 1; }
  /// Of the frames as stored.
  virtual StatedLayout layout() { return {}; }
  /// About the frame last read; usually empty.
  [[nodiscard]] virtual std::string read_warning() const { return {}; }
  /// Writes `format().used_bytes()` bytes.
  virtual void read(std::size_t index, std::uint8_t* out) = 0;

  /// From any origin.
  [[nodiscard]] virtual std::optional<Duration> timestamp(std::size_t /*index*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<FileLevels> levels() const { return std::nullopt; }
  /// Bytes at the end that make no whole frame.
  [[nodiscard]] virtual std::uint64_t leftover_bytes() const { return 0; }

  /// What was odd at opening. It is kept and not logged, as playing opens a file again and again.
  [[nodiscard]] const std::vector<std::string>& open_warnings() const { return open_warnings_; }
  void set_open_warnings(std::vector<std::string> open_warnings) {
    open_warnings_ = std::move(open_warnings);
  }

 private:
  std::vector<std::string> open_warnings_;
};

/// Headerless bytes that do not fit the format that was stated. `check` can find the one that does.
struct FormatMisfitError : Error {
  FormatMisfitError(std::string file_or_source, const Error& error)
      : Error(error), subject(std::move(file_or_source)) {}

  std::string subject;
};

inline constexpr std::string_view headerless_container = "headerless";

/// Finds the container from the content. Cheap, but for a video, which is indexed. `track` is the
/// eye, for a file whose layout has two tracks.
std::unique_ptr<FrameFile> open_frame_file(const std::filesystem::path& path,
                                           const RawOptions& options, std::size_t track = 0);

}  // namespace stereoscope
