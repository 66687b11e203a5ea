#include "rig/health/machine_findings.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "os/advice.hpp"

namespace stereoscope::health {
namespace {

Finding other_gpu_finding(const MachineFacts& facts) {
  const bool on_nvidia = contains(to_lower(facts.gl_renderer), "nvidia");
  std::string remedy =
      fmt::format("On a hybrid laptop, {}; on a desktop, plug the monitor into the NVIDIA card.",
                  advice::draw_on_nvidia_gpu);
  if (on_nvidia)
    remedy = "Let CUDA see the display's GPU (CUDA_VISIBLE_DEVICES). WSL cannot share at all.";
  if (facts.gl_in_software)
    remedy = "Use a display that the NVIDIA driver runs, with its OpenGL libraries installed.";
  return {Code::gl_on_another_gpu,
          fmt::format("OpenGL runs on {} and CUDA on {}, and they cannot share memory, so the cuda "
                      "engine must send each frame through the CPU's memory.",
                      facts.gl_renderer, facts.cuda_device),
          remedy};
}

Finding vsync_finding(const MachineFacts& facts) {
  return {Code::vsync_ignored,
          fmt::format(
              "Vsync is on, but {} does not wait for the display's refresh. So a timer paces the "
              "frames and they may tear.",
              facts.gl_renderer),
          facts.gl_in_software
              ? "A virtual or remote display has no refresh. Use a real one, with its GPU's driver."
              : fmt::format("{}.", advice::allow_vsync)};
}

Finding narrow_link_finding(const cuda::PcieLink& link, const std::string& device) {
  return {Code::narrow_pcie_link,
          fmt::format("{} has {} of its {} PCIe lanes, and takes frames at {:.1f} GB/s.", device,
                      link.lanes, link.most_lanes, link.upload_gb_per_s),
          "Move the card to a full-width slot with no riser, and check which slots share lanes. "
          "Failing that, an 8-bit or packed --pixel-format has less to upload."};
}

}  // namespace

Findings judge_machine(const MachineFacts& facts) {
  Findings found;
  if (!facts.cuda_shares_with_gl.value_or(true)) found.push_back(other_gpu_finding(facts));
  if (!facts.swaps_follow_refresh.value_or(true)) found.push_back(vsync_finding(facts));
  if (facts.link && facts.link->lanes < facts.link->most_lanes)
    found.push_back(narrow_link_finding(*facts.link, facts.cuda_device));
  return found;
}

}  // namespace stereoscope::health
