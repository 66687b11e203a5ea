#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "calib/calibration.hpp"
#include "capture/camera_settings.hpp"
#include "capture/file_reader.hpp"
#include "core/mode.hpp"
#include "core/orientation.hpp"
#include "timing/pairer.hpp"

namespace stereoscope {

enum class Command { view, export_pairs, histogram, check, maps, info, list, bench };
constexpr Names<8> enum_names(Command /*tag*/) {
  return {"view", "export", "histogram", "check", "maps", "info", "list", "bench"};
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

  ModeRequest mode;
  Vsync vsync = Vsync::on;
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

  bench::Options bench;
};

/// Nothing if it only printed help or the version. Throws UsageError.
std::optional<Options> parse_command_line(int count, const char* const* arguments);

}  // namespace stereoscope
