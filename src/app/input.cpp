#include "app/input.hpp"

#include <algorithm>
#include <cmath>

#include "app/source_recorder.hpp"
#include "capture/demo.hpp"
#include "capture/player.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/pixel_format.hpp"
#include "live/live_source.hpp"
#include "recording/replay.hpp"

namespace stereoscope {
namespace {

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
  if (std::ranges::count(options.sources, "demo") == 0) {
    if (std::ranges::none_of(options.sources, is_recording))
      return open_files(options.sources, files);
    if (options.sources.size() > 1) throw UsageError("a recording holds both eyes. Give it alone");
    return open_recording(options.sources.front(), {files, options.recording.topics});
  }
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
      options.command == Command::view || options.command == Command::record
          ? 1
          : pairs_kept_for_a_slow_disk,
      options.frames};
  live.settings.size = raw.size;
  if (options.fps > 0) live.settings.fps = options.fps;
  return live;
}

}  // namespace

Input::Input(Options options) : options_(std::move(options)) {
  std::vector<CameraOpener> cameras;
  for (const std::string& source : options_.sources) {
    if (std::optional<CameraOpener> opener = opener_for(source))
      cameras.push_back(std::move(*opener));
  }
  if (cameras.empty()) {
    open_player();
  } else if (cameras.size() == options_.sources.size()) {
    if (options_.recording.speed || options_.recording.start > 0)
      log::warn("--speed and --start have no effect on cameras");
    source_ = std::make_unique<LiveSource>(cameras, live_options(options_));
  } else {
    throw UsageError("one source is a camera and the other is not. Give two of a kind");
  }
  if (replay_ == nullptr && !options_.recording.topics.empty())
    log::warn("--topics has no effect on a source that is not a bag");
  first_shape_ = source_->info().eyes.front();
  if (options_.command == Command::view || options_.command == Command::record)
    recorder_ = std::make_unique<SourceRecorder>(options_, *source_, replay_);
}

Input::~Input() = default;

void Input::open_player() {
  reader_ = open_stored(options_);
  replay_ = dynamic_cast<const Replay*>(reader_.get());
  if (replay_ != nullptr) adopt_recorded_options(options_, replay_->setup().options);
  const SourceInfo& info = reader_->info();
  const RecordingOptions& wanted = options_.recording;
  if (wanted.start >= info.pairs) {
    throw Error("there is no pair {}: the last is {}. Give a lower --start.", wanted.start,
                info.pairs - 1);
  }
  const bool in_window = options_.command == Command::view;
  PlayOptions play{.loop = in_window, .limit = options_.frames, .first = wanted.start};
  if (in_window || wanted.speed) {
    const double speed = wanted.speed.value_or(1);
    play.fps = speed * options_.fps.value_or(info.fps.value_or(usual_fps));
    if (replay_ != nullptr && !options_.fps) play.speed = speed;
  }
  source_ = std::make_unique<Player>(*reader_, play);
}

Recorder& Input::recorder() const { return recorder_->recorder(); }

std::size_t Input::pairs_to_come() const {
  if (!reader_) return options_.frames;
  const std::size_t left = reader_->info().pairs - options_.recording.start;
  return options_.frames > 0 ? std::min<std::size_t>(options_.frames, left) : left;
}

std::array<int, 2> Input::region_shift(const EyeInfo& left) const {
  if (replay_ != nullptr) return replay_->setup().region_shift;
  const Orientation& turned = options_.orientation.front();
  if (options_.files.split || turned.flip != Flip::none || turned.rotation != Rotation::none)
    return {};
  return {left.origin[0] - first_shape_.origin[0], left.origin[1] - first_shape_.origin[1]};
}

std::optional<Calibration> Input::calibration() const {
  if (recorder_) recorder_->set_unrectified();
  const SourceInfo info = source_->info();
  CalibrationOptions wanted = options_.calibration;
  const bool from_bag = wanted.empty() && replay_ != nullptr && !replay_->facts().version;
  wanted.built_in = info.calibration;
  if (replay_ != nullptr) wanted.stored = replay_->setup().calibration;
  if (wanted.empty()) return std::nullopt;
  const std::array<int, 2> shift = region_shift(info.eyes.front());
  if (shift != std::array{0, 0}) {
    // The camera's region has moved since it was opened, and the crop follows it.
    std::array<int, 2> corner = wanted.window.crop.value_or(std::array{0, 0});
    for (const std::size_t axis : {0, 1}) {
      const double binning = wanted.window.binning ? wanted.window.binning->at(axis) : 1;
      corner.at(axis) += static_cast<int>(std::lround(binning * shift.at(axis)));
    }
    wanted.window.crop = corner;
  }
  std::vector<Size> frames;
  for (const EyeInfo& eye : info.eyes)
    frames.push_back(options_.orientation.at(frames.size()).upright_size(eye.format.size));
  try {
    Calibration calibration = load_calibration(wanted, frames);
    if (recorder_) recorder_->set_calibration(wanted, calibration, shift);
    return calibration;
  } catch (const Error& misfit) {
    // Drivers publish placeholders, which nobody chose and which must not keep a bag shut.
    if (!from_bag) throw;
    log::warn("the frames stay unrectified: {}", misfit.what());
    return std::nullopt;
  }
}

std::optional<Calibration> Input::calibration_if_it_fits() const {
  try {
    return calibration();
  } catch (const Error& misfit) {
    log::warn("the frames stay unrectified: {}", misfit.what());
    return std::nullopt;
  }
}

Calibration Input::recalibrate(const Options& wanted) {
  const Options before = options_;
  take_calibration(options_, wanted);
  try {
    return calibration().value();
  } catch (const Error&) {
    restore_calibration(before);
    throw;
  }
}

void Input::restore_calibration(const Options& before) {
  take_calibration(options_, before);
  static_cast<void>(calibration_if_it_fits());  // Tells the recorder.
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
