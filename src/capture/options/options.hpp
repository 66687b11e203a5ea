#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "apps/bench/bench.hpp"
#include "apps/viewer/settings.hpp"
#include "capture/options/config_file.hpp"
#include "capture/options/recording_options.hpp"
#include "image/mode.hpp"
#include "image/orientation.hpp"
#include "rig/geometry/calibration.hpp"
#include "source/camera_settings.hpp"
#include "source/live/pairer.hpp"
#include "source/stored/file_reader.hpp"

namespace stereoscope {

enum class Command { view, export_pairs, record, histogram, check, maps, info, list, bench };
constexpr Names<9> enum_names(Command /*tag*/) {
  return {"view", "export", "record", "histogram", "check", "maps", "info", "list", "bench"};
}

/// Everything that the command line and its config file say.
struct Options {
  Command command = Command::view;
  std::vector<std::string> sources;
  FileOptions files;
  std::array<Orientation, max_eyes> orientation;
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
  bench::Options bench;
};

/// Nothing if it only printed help or the version. Throws UsageError.
std::optional<Options> parse_command_line(int count, const char* const* arguments);
/// The same words without a command, and perhaps without sources.
Options parse_library_options(const std::vector<std::string>& words);
/// Throws unless there are as many as the command takes.
void check_sources(const Options& options);

}  // namespace stereoscope
