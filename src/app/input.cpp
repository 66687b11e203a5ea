#include "app/input.hpp"

#include <algorithm>
#include <cmath>

#include "capture/demo.hpp"
#include "capture/player.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/pixel_format.hpp"
#include "live/live_source.hpp"

namespace stereoscope {
namespace {

constexpr double usual_fps = 30;
constexpr std::size_t pairs_kept_for_a_slow_disk = 16;

std::unique_ptr<PairReader> open_stored(const Options& options) {
  CameraSettings for_cameras_only = options.camera;
  for_cameras_only.pixel_format.clear();
  if (for_cameras_only != CameraSettings{})
    log::warn("the camera's settings have no effect on files");

  FileOptions files = options.files;
  if (const std::string& name = options.camera.pixel_format; !name.empty()) {
    const std::optional<PixelFormat> format = pixel_format_named(name);
    if (!format)
      throw UsageError(
          "--pixel-format cannot be '{}' for files: use a GenICam, V4L2 or ROS name such as "
          "BayerRG12p, pRAA or bayer_rggb16",
          name);
    files.raw.pattern = files.raw.pattern.value_or(format->pattern);
    files.raw.bits = files.raw.bits.value_or(format->bits);
    files.raw.packing = files.raw.packing.value_or(format->packing);
  }
  if (std::ranges::count(options.sources, "demo") == 0) return open_files(options.sources, files);
  const RawOptions& raw = files.raw;
  if (options.sources.size() > 1 || files.split || raw.size || raw.bits || raw.packing ||
      raw.pattern.value_or(Pattern::rggb) != Pattern::rggb) {
    throw UsageError(
        "the demo holds both eyes, in a format of its own. Give it alone; for a file of that name, "
        "write ./demo");
  }
  return open_demo();
}

LiveOptions live_options(const Options& options) {
  const RawOptions& raw = options.files.raw;
  if (raw.bits || raw.stride > 0 || raw.offset > 0 ||
      is_packed(raw.packing.value_or(Packing::none))) {
    throw UsageError(
        "a camera gives its own layout. Choose one with --pixel-format instead of --bits, "
        "--packing, --stride or --offset");
  }
  LiveOptions live{
      options.camera,
      options.pairing,
      options.files.split,
      {raw.pattern, options.files.right_pattern ? options.files.right_pattern : raw.pattern},
      raw.packing,
      options.command == Command::view ? 1 : pairs_kept_for_a_slow_disk,
      options.frames};
  live.settings.size = raw.size;
  if (options.fps > 0) live.settings.fps = options.fps;
  return live;
}

}  // namespace

Input::Input(const Options& options) : options_(options) {
  std::vector<CameraOpener> cameras;
  for (const std::string& source : options.sources) {
    if (std::optional<CameraOpener> opener = opener_for(source))
      cameras.push_back(std::move(*opener));
  }
  if (cameras.empty()) {
    reader_ = open_stored(options);
    const bool in_window = options.command == Command::view;
    const double fps =
        in_window ? options.fps.value_or(reader_->info().fps.value_or(usual_fps)) : 0;
    source_ = std::make_unique<Player>(*reader_, PlayOptions{fps, in_window, options.frames});
  } else if (cameras.size() == options.sources.size()) {
    source_ = std::make_unique<LiveSource>(cameras, live_options(options));
  } else {
    throw UsageError("one source is a camera and the other is not. Give two of a kind");
  }
  first_shape_ = source_->info().eyes.front();
}

std::optional<Calibration> Input::calibration() const {
  const SourceInfo info = source_->info();
  CalibrationOptions wanted = options_.calibration;
  wanted.built_in = info.calibration;
  if (wanted.empty()) return std::nullopt;
  const EyeInfo& left = info.eyes.front();
  const Orientation& turned = options_.orientation.front();
  const bool as_stored =
      !options_.files.split && turned.flip == Flip::none && turned.rotation == Rotation::none;
  if (as_stored &&
      (left.origin != first_shape_.origin || left.format.size != first_shape_.format.size)) {
    // The camera's region has moved since it was opened, and the crop follows it.
    std::array<int, 2> corner = wanted.window.crop.value_or(std::array{0, 0});
    for (const std::size_t axis : {0, 1}) {
      const double binning = wanted.window.binning ? wanted.window.binning->at(axis) : 1;
      corner.at(axis) += static_cast<int>(
          std::lround(binning * (left.origin.at(axis) - first_shape_.origin.at(axis))));
    }
    if (left.origin != first_shape_.origin) wanted.window.crop = corner;
  }
  std::vector<Size> frames;
  for (const EyeInfo& eye : info.eyes)
    frames.push_back(options_.orientation.at(frames.size()).upright_size(eye.format.size));
  return load_calibration(wanted, frames);
}

PipelineSetup Input::pipeline_setup(std::optional<Calibration> calibration) const {
  const SourceInfo info = source_->info();
  PipelineSetup setup{.buffer_bytes = info.buffer_bytes,
                      .buffers = info.buffers,
                      .depth = options_.depth,
                      .histograms = options_.histogram,
                      .colour = options_.colour};
  for (std::size_t eye = 0; eye < info.eyes.size(); ++eye) {
    setup.eyes.push_back(
        {info.eyes[eye].format, options_.orientation.at(eye), {}, info.eyes[eye].levels});
    if (calibration) setup.eyes.back().table = std::move(calibration->tables.at(eye));
  }
  return setup;
}

}  // namespace stereoscope
