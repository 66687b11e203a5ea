#include "capture/open_source.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "os/input_pipe.hpp"
#include "source/live/live_source.hpp"
#include "source/live/ros_topics.hpp"
#include "source/replay/replay.hpp"
#include "source/stored/data_set.hpp"
#include "source/stored/demo.hpp"
#include "source/stored/file_reader.hpp"
#include "source/stored/pipe_reader.hpp"

namespace stereoscope {
namespace {

struct StoredKind {
  bool (*claims)(const std::string& source);
  /// `options.files` has what --pixel-format says.
  std::unique_ptr<PairReader> (*open)(const Options& options, bool real_time);
};

std::unique_ptr<PairReader> open_replay(const Options& options, bool /*real_time*/) {
  if (options.sources.size() > 1) throw UsageError("a recording holds both eyes. Give it alone");
  return open_recording(options.sources.front(), {options.files, options.recording.topics});
}

/// One row a kind. What none claims is frame files.
constexpr std::array stored_kinds{
    StoredKind{is_pipe, [](const Options& options, bool) { return open_pipes(options); }},
    StoredKind{is_demo, open_demo},
    StoredKind{is_recording, open_replay},
};

}  // namespace

std::unique_ptr<PairReader> open_stored(const Options& options, bool real_time) {
  if (options.camera != CameraSettings{.pixel_format = options.camera.pixel_format})
    log::warn("the camera's settings have no effect on files");
  Options completed = options;
  completed.files = with_pixel_format(options.files, options.camera.pixel_format, options.sources);
  for (const StoredKind& kind : stored_kinds) {
    if (std::ranges::any_of(options.sources, kind.claims)) return kind.open(completed, real_time);
  }
  if (const std::optional<DataSet> found = find_data_set(options)) {
    return open_data_set(
        *found, with_pixel_format(options.files, options.camera.pixel_format, found->sources));
  }
  return open_files(completed.sources, completed.files);
}

std::unique_ptr<FrameSource> open_cameras(const Options& options, std::size_t queue) {
  std::vector<CameraOpener> cameras;
  for (const std::string& source : options.sources) {
    if (std::optional<CameraOpener> opener = opener_for(source, options.files.raw.pattern))
      cameras.push_back(std::move(*opener));
  }
  const auto topics = std::ranges::count_if(options.sources, is_ros_source);
  if (cameras.empty() && topics == 0) return nullptr;
  if (topics > 0 && topics < std::ssize(options.sources))
    throw UsageError("one source is a ROS topic and the other is not. Give two of a kind");
  if (topics == 0 && cameras.size() < options.sources.size())
    throw UsageError("one source is a camera and the other is not. Give two of a kind");
  if (options.recording.speed || options.recording.start > 0)
    log::warn("--speed and --start have no effect on cameras");
  const FileOptions& files = options.files;
  const RawOptions& raw = files.raw;
  if (raw.bits || raw.stride > 0 || raw.offset > 0 ||
      is_packed(raw.packing.value_or(Packing::none))) {
    throw UsageError(
        {.option = "pixel-format"},
        "a camera gives its own layout. Choose one with --pixel-format instead of --bits, "
        "--packing, --stride or --offset");
  }
  LiveOptions live{camera_settings(options),
                   options.pairing,
                   files.split,
                   {raw.pattern, files.right_pattern ? files.right_pattern : raw.pattern},
                   raw.packing,
                   queue,
                   options.frames};
  if (topics == 0) return std::make_unique<LiveSource>(cameras, std::move(live));
  RosCameras opened = open_ros_topics(options);
  live.stamped = true;
  live.calibration = std::move(opened.calibration);
  return std::make_unique<LiveSource>(opened.openers, std::move(live));
}

bool is_camera(const std::string& source) {
  return is_ros_source(source) || opener_for(source).has_value();
}

CameraSettings camera_settings(const Options& options) {
  CameraSettings settings = options.camera;
  if (!settings.size) settings.size = options.files.raw.size;
  if (!settings.fps && options.fps > 0) settings.fps = options.fps;
  return settings;
}

void take_camera_settings(Options& options, CameraSettings settings) {
  if (settings.fps) options.fps = settings.fps;
  if (settings.size == options.files.raw.size) settings.size.reset();
  settings.fps.reset();
  options.camera = std::move(settings);
}

}  // namespace stereoscope
