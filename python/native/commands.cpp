#include "native/commands.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <nlohmann/json.hpp>

#include "apps/cli/geometry_output.hpp"
#include "apps/cli/results.hpp"
#include "capture/options/options.hpp"
#include "io/calib/load_calibration.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/geometry/stereo_geometry.hpp"
#include "source/live/camera.hpp"

namespace stereoscope::python {
namespace {

using Result = Json (*)(const Options&, const LogCallback&, const std::stop_token&);

std::string result_of(Result command, const Options& options) {
  check_sources(options);
  const auto text = std::make_shared<std::string>();
  run_interruptibly([=, log_to = log_to_queue()](const std::stop_token& stop) {
    *text = to_text(command(options, log_to, stop));
  });
  return *text;
}

std::string calibrate_stored_pairs(const Options& options) {
  if (!options.sources.empty() && opener_for(options.sources.front())) {
    throw UsageError({.option = "sources"},
                     "calibrate() takes stored pairs. Record the board first, or let `stereoscope "
                     "calibrate` guide you at the cameras.");
  }
  return result_of(calibrate_result, options);
}

template <int Rows, int Columns>
Json matrix_json(const cv::Matx<double, Rows, Columns>& matrix) {
  Json rows;
  for (int row = 0; row < Rows; ++row) {
    for (int column = 0; column < Columns; ++column) rows[row].push_back(matrix(row, column));
  }
  return rows;
}

Json describe_camera(const RigCamera& camera) {
  const Lens& lens = camera.lens;
  Json extra = Json::object();
  if (lens.model == LensModel::omnidirectional || lens.model == LensModel::double_sphere)
    extra["xi"] = lens.xi;
  if (lens.model == LensModel::double_sphere || lens.model == LensModel::extended_unified)
    extra["alpha"] = lens.alpha;
  if (lens.model == LensModel::extended_unified) extra["beta"] = lens.beta;
  return {{"model", name_of(lens.model)},
          {"K", matrix_json(lens.matrix)},
          {"D", lens.distortion},
          {"extra", extra},
          {"R", matrix_json(camera.rectification.value().rotation)},
          {"P", matrix_json(camera.rectification.value().projection)}};
}

Json describe_whole(const Calibration& calibration) {
  Json json{{"info", describe_calibration(calibration)},
            {"geometry", describe_geometry(geometry_of(calibration))},
            {"cameras", Json::array()},
            {"R", Json()},
            {"T", Json()}};
  if (!calibration.rig) return json;
  for (std::size_t eye = 0; eye < calibration.tables.size(); ++eye)
    json["cameras"].push_back(describe_camera(calibration.rig->as_used(eye)));
  if (const std::optional<cv::Affine3d>& pose = calibration.rig->rig.left_to_right) {
    const cv::Vec3d shift = pose->translation();
    json["R"] = matrix_json(pose->rotation());
    json["T"] = {shift[0], shift[1], shift[2]};
  }
  return json;
}

nb::object copy_of_map(const std::vector<float>& map, Size size) {
  return nb::cast(
      nb::ndarray<nb::numpy, const float>(map.data(), {static_cast<std::size_t>(size.height),
                                                       static_cast<std::size_t>(size.width)}),
      nb::rv_policy::copy);
}

/// JSON, and each eye's two remap tables.
nb::tuple read_calibration(const Options& options) {
  if (options.calibration.empty())
    throw UsageError({.option = "calib"},
                     "no calibration is given. Name its file, or give --maps.");
  const auto calibration = std::make_shared<Calibration>();
  run_interruptibly([=](const std::stop_token& /*stop*/) {
    const std::optional<Size>& size = options.files.raw.size;
    *calibration = load_calibration(options.calibration,
                                    size ? std::vector{*size, *size} : std::vector<Size>{});
  });
  if (calibration->report.size_assumed) {
    const log::Scope logging(queue_context());
    log::warn(
        "the calibration does not say how large its frames are, so {} is assumed. Give --size",
        to_string(calibration->report.cameras.front().size));
    flush_log();
  }
  nb::list maps;
  for (const RemapTable& table : calibration->tables)
    maps.append(nb::make_tuple(copy_of_map(table.x, table.size), copy_of_map(table.y, table.size)));
  return nb::make_tuple(to_text(describe_whole(*calibration)), maps);
}

}  // namespace

void bind_commands(nb::module_& module) {
  module.def("check", [](const Options& options) { return result_of(check_result, options); });
  module.def("calibrate", calibrate_stored_pairs);
  module.def("read_calibration", read_calibration);
}

}  // namespace stereoscope::python
