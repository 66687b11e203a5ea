#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/geometry_output.hpp"
#include "apps/cli/machine_report.hpp"
#include "apps/cli/results.hpp"
#include "apps/cli/run_report.hpp"
#include "base/text.hpp"
#include "capture/capture_core.hpp"
#include "io/calib/load_calibration.hpp"
#include "os/files.hpp"
#include "rig/geometry/stereo_geometry.hpp"
#include "rig/geometry/unit.hpp"
#include "source/stored/data_set.hpp"

namespace stereoscope {
namespace {

Json describe(const EyeInfo& eye) {
  const RawFormat& format = eye.format;
  Json json{{"container", eye.container},         {"size", to_string(format.size)},
            {"pattern", name_of(format.pattern)}, {"bits", format.bits},
            {"packing", name_of(format.packing)}, {"stride", format.stride()}};
  if (eye.levels) {
    const std::array<double, 2>& gains = eye.levels->red_blue_gains;
    json.update({{"black", eye.levels->black},
                 {"white", eye.levels->white},
                 {"white_balance", {rounded(gains[0], 4), rounded(gains[1], 4)}}});
  }
  return json;
}

Json describe(const DataSet& found) {
  return {{"kind", found.kind},
          {"frames", found.sources},
          {"times", found.times},
          {"calibration", found.calibration}};
}

Json describe(const SourceInfo& source) {
  Json json{{"pairs", source.pairs > 0 ? Json(source.pairs) : Json()},
            {"unpaired_frames", source.unpaired_frames},
            {"fps", source.fps ? Json(rounded(*source.fps, 3)) : Json()}};
  for (std::size_t eye = 0; eye < source.eyes.size(); ++eye)
    json[std::string(eye_name(eye))] = describe(source.eyes[eye]);
  if (source.data_set) json["data_set"] = describe(*source.data_set);
  return json;
}

Json describe(const CameraReport& camera, const RemapTable& table) {
  Json json{{"name", camera.name},
            {"size", to_string(camera.size)},
            {"rectified_size", to_string(table.size)}};
  if (!camera.model.empty()) {
    const std::array<double, 2>& view = camera.field_of_view_deg;
    json.update({{"model", camera.model},
                 {"coefficients", camera.coefficients},
                 {"focal_length", rounded(camera.focal_length, 4)},
                 {"field_of_view_deg", {rounded(view[0], 1), rounded(view[1], 1)}}});
  }
  json["valid_share"] = rounded(camera.valid_share, 4);
  return json;
}

Json describe(const Calibration& calibration) {
  const CalibrationReport& report = calibration.report;
  Json json{
      {"format", report.format},
      {"keys", report.keys},
      {"baseline", report.baseline ? Json(rounded(*report.baseline, 6)) : Json()},
      {"unit", report.unit ? Json(unit_name(*report.unit)) : Json()},
      {"baseline_m",
       report.baseline && report.unit ? Json(rounded(*report.baseline * *report.unit, 6)) : Json()},
      {"vertical", report.vertical},
      {"rectification", report.computed ? "computed" : "given"},
      {"already_rectified", report.already_rectified},
      {"size_assumed", report.size_assumed}};
  for (std::size_t eye = 0; eye < report.cameras.size(); ++eye) {
    json[std::string(eye_name(eye))] = describe(report.cameras[eye], calibration.tables[eye]);
  }
  json["warnings"] = report.warnings;
  return json;
}

/// People name a calibration as they would a source. These extensions are never those of frames.
Options with_calibrations_sorted_out(Options options) {
  const auto is_calibration = [](const std::string& name) {
    return has_extension(name, ".yml .yaml .xml .json .cameramodel") && !name.starts_with("gst:") &&
           !contains(name, "://") && !name.ends_with("metadata.yaml");
  };
  if (options.calibration.empty() && std::ranges::all_of(options.sources, is_calibration)) {
    options.calibration.calib.assign(options.sources.begin(), options.sources.end());
    options.sources.clear();
  }
  return options;
}

void describe_given(const Options& options) {
  Json result;
  std::optional<Calibration> calibration;
  if (!options.sources.empty()) {
    const StereoCapture capture(options, {.destination = Destination::none});
    const Input& input = capture.core().input();
    result["source"] = describe(input.source().info());
    if (input.replay() != nullptr) result["recording"] = describe_recording(*input.replay());
    if (const CameraControl* cameras = input.source().cameras())
      result["cameras"] = describe_cameras(*cameras);
    calibration = input.calibration();
  } else if (!options.calibration.empty()) {
    const std::optional<Size>& size = options.files.raw.size;
    calibration = load_calibration(options.calibration,
                                   size ? std::vector{*size, *size} : std::vector<Size>{});
  } else {
    return print_machine(options.json);
  }
  if (calibration) {
    const StereoGeometry geometry = geometry_of(*calibration);
    result["calibration"] = describe(*calibration);
    result["geometry"] = options.json ? describe_geometry(geometry) : summarise_geometry(geometry);
  }
  print(options.json ? to_text(result) : to_outline(result));
}

}  // namespace

Json describe_calibration(const Calibration& calibration) { return describe(calibration); }

void run_info(const Options& options) { describe_given(with_calibrations_sorted_out(options)); }

}  // namespace stereoscope
