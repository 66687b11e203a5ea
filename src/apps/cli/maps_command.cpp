#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/geometry_output.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "image/frame.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/calib/npz.hpp"
#include "os/new_file.hpp"
#include "rig/geometry/stereo_geometry.hpp"
#include "sink/input_guard.hpp"

namespace stereoscope {

void run_maps(const Options& options) {
  if (options.calibration.empty() || options.output.empty())
    throw UsageError("maps needs --calib FILE and -o FILE.npz");
  refuse_if_input(options, {options.output});
  NewFile file(options.output, if_exists(options.overwrite));
  const std::optional<Size>& size = options.files.raw.size;
  const Calibration calibration =
      load_calibration(options.calibration, size ? std::vector{*size, *size} : std::vector<Size>{});
  if (calibration.tables.size() < max_eyes)
    throw Error(
        "the maps of a pair need both cameras. Give the other's file with a second --calib.");
  const Size source = calibration.report.cameras.front().size;
  if (calibration.report.size_assumed) {
    throw Error(
        "the calibration does not say how large its frames are (its lens suggests about {}). Give "
        "--size WxH.",
        to_string(source));
  }
  const StereoGeometry geometry = geometry_of(calibration);
  file.write_whole(to_npz(calibration.tables, source, geometry));

  const std::string table_size = to_string(calibration.tables.front().size);
  log::info("wrote left_x, left_y, right_x and right_y, each {}, to {}", table_size,
            options.output.string());
  if (options.json) {
    print(to_text({{"file", options.output.string()},
                   {"size", table_size},
                   {"source_size", to_string(source)},
                   {"geometry", describe_geometry(geometry)},
                   {"warnings", calibration.report.warnings}}));
  }
}

}  // namespace stereoscope
