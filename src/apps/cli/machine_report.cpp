#include "apps/cli/machine_report.hpp"

#include <nlohmann/json.hpp>

#include "apps/cli/findings_output.hpp"
#include "apps/cli/output.hpp"
#include "apps/viewer/vsync_probe.hpp"
#include "apps/viewer/window.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "build_facts.hpp"
#include "compute/cuda/device.hpp"
#include "compute/pipeline/stereo_pipeline.hpp"
#include "io/video/libraries.hpp"
#include "os/system.hpp"
#include "rig/health/machine_findings.hpp"

namespace stereoscope {
namespace {

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json availability(const std::string& problem) {
  return {{"available", problem.empty()}, {"problem", problem}};
}

/// Why a mode fails on a tiny pair; empty if it works.
std::string problem_in_window(EngineKind engine, Interop interop) {
  const RawFormat format{{16, 16}, Pattern::rggb};
  try {
    StereoPipeline trial({.eyes = {{format}},
                          .buffer_bytes = format.frame_bytes(),
                          .destination = Destination::textures,
                          .has_gl_context = true},
                         {engine, Interop::host});
    // Unlike a request, this takes no other mode in its place.
    if (uses_cuda(engine) && interop != Interop::host) trial.reconfigure({engine, interop});
    return {};
  } catch (const Error& failure) {
    return failure.what();
  }
}

/// What `auto` takes, for a window if there is a display, and why it takes nothing better.
void describe_choice(const Machine& machine, Json& json) {
  std::vector<std::string> passed_over;
  if (!machine.cuda.problem.empty()) passed_over.push_back("cuda: " + machine.cuda.cause);
  Mode chosen;
  for (const Mode& mode : machine.candidates({})) {
    chosen = mode;
    const std::string problem = machine.gl ? problem_in_window(mode.engine, mode.interop) : "";
    if (problem.empty()) break;
    passed_over.push_back(fmt::format("{}: {}", name_of(mode.engine), problem));
  }
  const bool below_gl = chosen.engine == EngineKind::cpu || chosen.interop == Interop::host;
  if (below_gl && machine.gl && machine.gl->software)
    passed_over.emplace_back("gl: OpenGL is rendered in software");
  json["auto_engine"] = name_of(chosen.engine);
  json["auto_interop"] =
      machine.gl && uses_cuda(chosen.engine) ? Json(interop_name(chosen)) : Json();
  json["auto_passed_over"] = passed_over;
}

/// Notes in `facts` what its trials show.
void describe_interop(const Machine& machine, health::MachineFacts& facts, Json& json) {
  const bool can_try = machine.gl && machine.cuda.problem.empty();
  bool shares = false;
  for (const Interop interop : all_values<Interop>()) {
    const std::string problem = can_try ? problem_in_window(EngineKind::cuda, interop)
                                        : "it needs the cuda engine and a display";
    json["interop"][std::string(name_of(interop))] = availability(problem);
    shares = shares || (interop != Interop::host && problem.empty());
    // If even this fails, the fault is not in sharing.
    if (interop == Interop::host && problem.empty()) facts.cuda_shares_with_gl = shares;
  }
}

Json describe_machine(health::MachineFacts& facts) {
  std::unique_ptr<Window> window;
  std::string display;
  try {
    window = Window::hidden();
    display = window->system_name();
  } catch (const Error& failure) {
    display = failure.what();
  }
  const Machine machine = Machine::probe(window != nullptr);
  const DeviceStatus& device = machine.cuda;
  Json json{
      {"version", STEREOSCOPE_VERSION},
      {"system", system_description()},
      {"build",
       {{"compiler", build_facts::compiler},
        {"cuda", text_or_null(build_facts::cuda)},
        {"dependencies", text_or_null(build_facts::dependencies)},
        {"libraries", build_facts::libraries}}},
      {"cuda_device", text_or_null(device.name)},
      {"cuda_capability", text_or_null(device.capability)},
      {"cuda_driver", text_or_null(device.driver)},
      {"cuda_reads_in_place",
       device.problem.empty() ? Json(cuda::reads_frames_in_place()) : Json()},
      {"display", display},
      {"opengl", machine.gl ? Json(machine.gl->renderer + ", " + machine.gl->version) : Json()}};
  describe_choice(machine, json);
  for (const EngineKind engine : all_values<EngineKind>())
    json["engines"][std::string(name_of(engine))] = availability(machine.problem_with(engine));
  for (const OptionalPart part : all_values<OptionalPart>())
    json["optional_parts"][std::string(name_of(part))] = availability(why_unusable(part));
  describe_interop(machine, facts, json);
  if (device.problem.empty()) facts.cuda_device = device.name;
  if (machine.gl) {
    facts.gl_renderer = machine.gl->renderer;
    facts.gl_in_software = machine.gl->software;
  }
  return json;
}

}  // namespace

void print_machine(bool as_json) {
  health::MachineFacts facts;
  Json json = describe_machine(facts);
  try {
    if (!facts.gl_renderer.empty()) facts.swaps_follow_refresh = probe_vsync();
    if (!facts.cuda_device.empty()) facts.link = cuda::pcie_link();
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

}  // namespace stereoscope
