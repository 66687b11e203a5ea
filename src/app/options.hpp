#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/config_file.hpp"
#include "app/recording_options.hpp"
#include "bench/bench.hpp"
#include "calib/calibration.hpp"
#include "capture/camera_settings.hpp"
#include "capture/file_reader.hpp"
#include "core/mode.hpp"
#include "core/orientation.hpp"
#include "timing/pairer.hpp"
#include "view/settings.hpp"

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
