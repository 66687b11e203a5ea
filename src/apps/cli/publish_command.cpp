#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/run_report.hpp"
#include "apps/cli/saving.hpp"
#include "apps/cli/target_report.hpp"
#include "base/error.hpp"
#include "capture/open_source.hpp"
#include "os/interrupt.hpp"

namespace stereoscope {
namespace {

/// How the source is played.
enum class Playing {
  repeated,  ///< In real time. Cameras count as this.
  once,      ///< In real time.
  lossless,  ///< Once, as fast as the one target takes it.
};

Playing playing_for(const Options& options) {
  const std::vector<std::string>& targets = options.publish.targets;
  const bool serves = std::ranges::any_of(
      targets, [](const std::string& target) { return target_kind_for(target).is_server; });
  const bool cameras = std::ranges::any_of(options.sources, is_camera);
  if (serves || cameras || options.publish.loop) return Playing::repeated;
  return targets.size() > 1 || options.recording.speed ? Playing::once : Playing::lossless;
}

}  // namespace

void run_publish(const Options& given, const std::stop_token& stop) {
  if (given.publish.targets.empty()) {
    throw UsageError({.option = "to"},
                     "publish needs somewhere to send the pairs. Give --to ros2:/stereo, --to "
                     "rtsp://:8554/stereo, --to gst:PIPELINE or --to -");
  }
  reserve_outputs_of_targets(given);
  const Playing playing = playing_for(given);
  const bool repeated = playing == Playing::repeated;
  Options options = given;
  if (playing == Playing::once) options.recording.speed = options.recording.speed.value_or(1);
  if (!repeated && std::exchange(options.recording.keep_seconds, 0) > 0)
    log::warn("--keep-last has no effect on stored pairs that are sent once");
  std::unique_ptr<Window> context;
  StereoCapture capture(std::make_unique<CaptureCore>(
      options, CaptureSetup{.real_time = repeated, .survive_misfit = repeated}));
  CaptureCore& core = capture.core();
  // A server must outlive a display.
  if (options.mode.engine) context = context_for(options.mode);
  core.prepare(context != nullptr);
  // Clients that come later need a still too.
  core.source().allow_rest(false);
  const RunReport report(options, capture);
  Publishing publishing(core, playing == Playing::lossless);
  core.hooks.on_change = [&] { publishing.release_frames(); };
  try {
    while (publishing.is_open() && !stop.stop_requested() && !core.finished()) {
      const auto frames = core.wait(Clock::now() + std::chrono::milliseconds(200), stop);
      core.input().check_recording();
      if (frames) publishing.offer(*frames, stop);
    }
  } catch (const Error&) {
    if (repeated) core.save_recent_at_exit();
    finish_targets(publishing, stop);
    throw;
  }
  core.stop();
  if (repeated && stop.stop_requested()) core.save_recent_at_exit();
  finish_targets(publishing, stop);
  report.write(describe_targets(publishing));
  capture.finish_recording();
  tell_of_targets(publishing);
  if (!publishing.is_open()) throw ReportedError();
  start_exit_timeout();
}

}  // namespace stereoscope
