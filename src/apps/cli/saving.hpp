#pragma once

#include <nlohmann/json.hpp>
#include <stereoscope/capture.hpp>

#include "apps/viewer/window.hpp"
#include "capture/json.hpp"

// What `export` and `depth` share.
namespace stereoscope {

/// A context only where the gl engine might be chosen; `auto` does without if there is no display.
std::unique_ptr<Window> context_for(const ModeRequest& mode);

/// The geometry of the pairs that a run saves.
class GeometryLog {
 public:
  explicit GeometryLog(const StereoGeometry& first);

  /// Says whether this is the first pair, or has another geometry than the last.
  bool note(const StereoPair& pair);
  /// The keys "geometry" and "geometry_changes".
  [[nodiscard]] const Json& json() const { return json_; }

 private:
  std::optional<StereoGeometry> last_;
  Json json_;
};

/// Warns of pairs that were lost, and throws if `stop` came before the last stored pair.
void check_all_saved(const StereoCapture& capture, std::size_t written,
                     const std::stop_token& stop);

}  // namespace stereoscope
