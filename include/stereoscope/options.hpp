// The options of the program and the library. `stereoscope --help` says what each does.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stereoscope/api.hpp>
#include <stereoscope/calibrate_options.hpp>
#include <stereoscope/log.hpp>
#include <stereoscope/picture_options.hpp>
#include <stereoscope/source_options.hpp>
#include <stereoscope/view_options.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace stereoscope {

enum class Compression { none, lz4, zstd };
constexpr Names<3> enum_names(Compression /*tag*/) { return {"none", "lz4", "zstd"}; }

struct RecordingOptions {
  std::filesystem::path file;  ///< Of `view --record`.
  Compression compression = Compression::none;
  std::optional<double> duration;  ///< Of `record`, in seconds.
  double keep_seconds = 0;
  std::optional<std::size_t> keep_megabytes;

  std::vector<std::string> topics;
  std::optional<double> speed;
  std::size_t start = 0;
};

enum class BenchSuite { latency, pacing, histogram, memory, recording, health, video, depth };
constexpr Names<8> enum_names(BenchSuite /*tag*/) {
  return {"latency", "pacing", "histogram", "memory", "recording", "health", "video", "depth"};
}

struct BenchOptions {
  BenchSuite suite = BenchSuite::latency;
  std::vector<std::string> rows;  ///< Parts of the names wanted; empty for all.
  std::optional<double> seconds;
  double flip_ms = 0;
};

enum class PictureFormat { png, jpeg };
constexpr Names<2> enum_names(PictureFormat /*tag*/) { return {"png", "jpeg"}; }

enum class DepthFile { disparity, depth, cloud };
constexpr Names<3> enum_names(DepthFile /*tag*/) { return {"disparity", "depth", "cloud"}; }

/// For the commands `publish` and `view`.
struct PublishOptions {
  std::vector<std::string> targets;
  bool loop = false;
  std::string frame_id;            ///< Of ROS messages. Empty for the source's, or ours.
  std::string encoder;             ///< A GStreamer element for RTSP. Empty for the best here.
  std::optional<double> megabits;  ///< A second, of RTSP.
};

/// Everything that a user may choose. Set the fields, or use the functions below for text.
struct Options {
  std::vector<std::string> sources;
  FileOptions files;
  std::array<Orientation, 2> orientation;
  CalibrationOptions calibration;
  CameraSettings camera;  ///< Its pixel format serves files too.
  PairingOptions pairing;

  ModeRequest mode;
  ColourSettings colour;
  ViewSettings view;
  std::optional<Size> window;
  std::optional<double> fps;
  std::uint64_t frames = 0;  ///< 0 for no limit.
  bool histogram = false;

  std::filesystem::path output;
  int depth = 8;
  bool overwrite = false;
  std::filesystem::path screenshot;
  std::filesystem::path stats;
  std::filesystem::path trace;
  bool json = false;

  RecordingOptions recording;
  BenchOptions bench;
  LogLevel verbosity = LogLevel::info;

  PictureFormat picture_format = PictureFormat::png;  ///< In an exported folder.
  bool grey = false;                                  ///< Exported pictures have one channel.

  MatchOptions matching;
  std::vector<DepthFile> write;  ///< By `depth`. Empty for disparity, with depth if it is known.

  std::string board;  ///< As "chess:9x6:25mm", or the path of Kalibr's target.yaml.
  std::string print;  ///< The board that `calibrate` draws.
  CalibrateOptions calibrate;

  PublishOptions publish;
};

// A key is a long option without its dashes, as "white-balance", or "sources". A value's text is
// as on the command line; a switch has "true" or "false". Failures throw `Exception`.

/// A repeatable option, as "calib", gains a value with each call. A failure changes nothing.
STEREOSCOPE_API void set_option(Options& options, std::string_view key, std::string_view text);
/// Empty if the option is not given. A repeatable option has a line for each value.
STEREOSCOPE_API std::string get_option(const Options& options, std::string_view key);

/// Throws if a field has a value that its flag would refuse.
STEREOSCOPE_API void check_options(const Options& options);

/// From the command line's words without a command, as {"--config", "rig.toml", "--gamma=2"}.
/// `sources` count as sources at the start of the words.
STEREOSCOPE_API Options parse_options(const std::vector<std::string>& words,
                                      const std::vector<std::string>& sources = {});
/// From a config file.
STEREOSCOPE_API Options load_options(const std::filesystem::path& config);
/// The text of a config file with every option that is given. Passwords become "***".
STEREOSCOPE_API std::string to_toml(const Options& options);

}  // namespace stereoscope
