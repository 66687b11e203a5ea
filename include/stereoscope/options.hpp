#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stereoscope/log.hpp>
#include <stereoscope/picture_options.hpp>
#include <stereoscope/source_options.hpp>
#include <stereoscope/view_options.hpp>
#include <string>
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

  std::map<std::string, std::string> given;  ///< Every option that was applied.
};

enum class BenchSuite { latency, pacing, histogram, memory, recording, health };
constexpr Names<6> enum_names(BenchSuite /*tag*/) {
  return {"latency", "pacing", "histogram", "memory", "recording", "health"};
}

struct BenchOptions {
  BenchSuite suite = BenchSuite::latency;
  std::vector<std::string> rows;  ///< Parts of the names wanted; empty for all.
  std::optional<double> seconds;
  double flip_ms = 0;
};

/// An option as text: its long name without dashes, and its values. A switch has "true".
struct Setting {
  std::string name;
  std::vector<std::string> values;
};

enum class Command { view, export_pairs, record, histogram, check, maps, info, list, bench };
constexpr Names<9> enum_names(Command /*tag*/) {
  return {"view", "export", "record", "histogram", "check", "maps", "info", "list", "bench"};
}

/// Everything that the command line and its config file say.
struct Options {
  Command command = Command::view;
  std::vector<std::string> sources;
  FileOptions files;
  std::array<Orientation, 2> orientation;
  CalibrationOptions calibration;
  CameraSettings camera;  ///< Its pixel format serves files too.
  PairingOptions pairing;
  std::vector<Setting> input_settings;  ///< All the above as they were given, for saving.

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
};

}  // namespace stereoscope
