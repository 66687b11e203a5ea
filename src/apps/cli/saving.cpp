#include "apps/cli/saving.hpp"

#include "apps/cli/geometry_output.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/capture_core.hpp"

namespace stereoscope {

std::unique_ptr<Window> context_for(const ModeRequest& mode) {
  const bool wanted =
      mode.engine ? mode.engine == EngineKind::gl : !Machine::probe(false).cuda.problem.empty();
  try {
    std::unique_ptr<Window> window = wanted ? Window::hidden() : nullptr;
    // A window that is not needed would end the export when its display goes away.
    if (window && !mode.engine &&
        Machine::probe(true).candidates(mode).front().engine != EngineKind::gl)
      window.reset();
    return window;
  } catch (const Error& failure) {
    log::write(log::Level::debug, failure.what());
    return nullptr;
  }
}

GeometryLog::GeometryLog(const StereoGeometry& first)
    : json_{{"geometry", describe_geometry(first)}, {"geometry_changes", Json::array()}} {}

bool GeometryLog::note(const StereoPair& pair) {
  if (last_ == pair.geometry) return false;
  if (last_) {
    log::info("the calibration or the frame size changes at pair {}", pair.index);
    json_["geometry_changes"].push_back(
        {{"index", pair.index}, {"geometry", describe_geometry(pair.geometry)}});
  } else {
    json_["geometry"] = describe_geometry(pair.geometry);
  }
  last_ = pair.geometry;
  return true;
}

void check_all_saved(const StereoCapture& capture, std::size_t written,
                     const std::stop_token& stop) {
  if (const std::uint64_t lost = capture.core().source().counters().drops["superseded"]; lost > 0)
    log::warn("{} pairs came faster than they could be saved, and are missing. Lower --fps.", lost);
  if (stop.stop_requested() && capture.pair_count() > 0) {
    throw Error("interrupted after {} of {} pairs, which are in {}.", written, capture.pair_count(),
                capture.options().output.string());
  }
}

}  // namespace stereoscope
