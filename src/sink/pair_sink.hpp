#pragma once

#include <memory>
#include <stereoscope/options.hpp>
#include <stereoscope/stereo_pair.hpp>
#include <string_view>

#include "base/immovable.hpp"
#include "image/surface.hpp"
#include "source/source_info.hpp"

namespace stereoscope {

/// Where `export` puts its pairs.
class PairSink : Immovable {
 public:
  /// The pictures are in host memory. Keep a copy of the pair to use them later, of up to
  /// `most_pairs_in_a_sink` at once.
  virtual void add(const StereoPair& pair) = 0;
  /// Blocks until all is on disk. It is not called after a failure.
  virtual void finish() = 0;
};

inline constexpr std::size_t most_pairs_in_a_sink = 16;

struct SinkSetup {
  const Options& options;  ///< `output` is the file or folder. They outlive the sink.
  SourceInfo source;
  bool from_cameras = false;
  Size picture;  ///< Of the left eye, at first.
};

struct SinkKind {
  std::string_view extensions;  ///< In lower case, as ".mp4 .mkv". Empty for a folder.
  std::string_view description;
  /// Throws now if the output is taken.
  std::unique_ptr<PairSink> (*open)(const SinkSetup& setup);
  bool holds_one_pair = false;
};

/// The kind that this name's extension asks for, or else a folder of PNGs.
const SinkKind& sink_kind_for(const std::filesystem::path& output);
/// What the kinds write, for a message.
std::string describe_sink_kinds();

std::unique_ptr<PairSink> open_png_sink(const SinkSetup& setup);
std::unique_ptr<PairSink> open_still_sink(const SinkSetup& setup);
std::unique_ptr<PairSink> open_video_sink(const SinkSetup& setup);

inline ImageView view_of(const EyeImage& eye) { return {{eye.size, eye.depth}, eye.pixels}; }

}  // namespace stereoscope
