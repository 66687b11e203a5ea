#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/findings_output.hpp"
#include "apps/cli/geometry_output.hpp"
#include "apps/cli/run_report.hpp"
#include "apps/viewer/vsync_probe.hpp"
#include "apps/viewer/window.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/optional_parts.hpp"
#include "capture/capture_core.hpp"
#include "compute/cuda/device.hpp"
#include "io/calib/load_calibration.hpp"
#include "rig/geometry/stereo_geometry.hpp"
#include "rig/geometry/unit.hpp"
#include "rig/health/machine_findings.hpp"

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

Json describe(const SourceInfo& source) {
  Json json{{"pairs", source.pairs > 0 ? Json(source.pairs) : Json()},
            {"unpaired_frames", source.unpaired_frames},
            {"fps", source.fps ? Json(rounded(*source.fps, 3)) : Json()}};
  for (std::size_t eye = 0; eye < source.eyes.size(); ++eye)
    json[std::string(eye_name(eye))] = describe(source.eyes[eye]);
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
      {"size_assumed", report.size_assumed}};
  for (std::size_t eye = 0; eye < report.cameras.size(); ++eye) {
    json[std::string(eye_name(eye))] = describe(report.cameras[eye], calibration.tables[eye]);
  }
  json["warnings"] = report.warnings;
  return json;
}

/// Why a mode fails on a tiny pair; empty if it works.
std::string problem_with(const ModeRequest& request) {
  const RawFormat format{{16, 16}, Pattern::rggb};
  try {
    const StereoPipeline trial({.eyes = {{format}},
                                .buffer_bytes = format.frame_bytes(),
                                .destination = Destination::textures,
                                .has_gl_context = true},
                               request);
    return {};
  } catch (const Error& failure) {
    return failure.what();
  }
}

Json availability(const std::string& problem) {
  return {{"available", problem.empty()}, {"problem", problem}};
}

/// Notes in `facts` what its trials show.
Json describe_engines(health::MachineFacts& facts) {
  std::unique_ptr<Window> window;
  try {
    window = Window::hidden();
  } catch (const Error& failure) {
    log::write(log::Level::debug, failure.what());
  }
  const Machine machine = Machine::probe(window != nullptr);
  Json json{
      {"version", STEREOSCOPE_VERSION},
      {"cuda_device", machine.cuda.problem.empty() ? Json(machine.cuda.name) : Json()},
      {"opengl", machine.gl ? Json(machine.gl->renderer + ", " + machine.gl->version) : Json()},
      {"auto_engine", name_of(machine.candidates({}).front().engine)}};
  for (const EngineKind engine : all_values<EngineKind>())
    json["engines"][std::string(name_of(engine))] = availability(machine.problem_with(engine));
  for (const OptionalPart part : all_values<OptionalPart>())
    json["optional_parts"][std::string(name_of(part))] = availability(why_missing(part));
  const bool can_try = window && machine.cuda.problem.empty();
  bool shares = false;
  for (const Interop interop : all_values<Interop>()) {
    const std::string problem = can_try ? problem_with({EngineKind::cuda, interop})
                                        : "it needs the cuda engine and a display";
    json["interop"][std::string(name_of(interop))] = availability(problem);
    shares = shares || (interop != Interop::host && problem.empty());
    // If even this fails, the fault is not in sharing.
    if (interop == Interop::host && problem.empty()) facts.cuda_shares_with_gl = shares;
  }
  facts.cuda_device = machine.cuda.name;
  if (machine.gl) {
    facts.gl_renderer = machine.gl->renderer;
    facts.gl_in_software = machine.gl->software;
  }
  return json;
}

void print_machine(bool as_json) {
  health::MachineFacts facts;
  Json json = describe_engines(facts);
  try {
    if (!facts.gl_renderer.empty()) facts.swaps_follow_refresh = probe_vsync();
    facts.link = cuda::pcie_link();
  } catch (const Error& failure) {
    log::warn("the diagnosis is not complete: {}", failure.what());
  }
  json["vsync_works"] = facts.swaps_follow_refresh ? Json(*facts.swaps_follow_refresh) : Json();
  json["pcie"] = facts.link ? Json{{"lanes", facts.link->lanes},
                                   {"most_lanes", facts.link->most_lanes},
                                   {"upload_gb_per_s", rounded(facts.link->upload_gb_per_s, 1)}}
                            : Json();
  const health::Findings findings = judge_machine(facts);
  if (as_json) json["findings"] = describe_findings(findings);
  const Json result{{"machine", json}};
  print(as_json ? to_text(result) : to_outline(result) + findings_text(findings));
}

}  // namespace

void run_info(const Options& options) {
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

}  // namespace stereoscope
