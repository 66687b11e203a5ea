#include "capture/input.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/source_recorder.hpp"
#include "capture/unused_options.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/recording/correction.hpp"
#include "source/live/live_source.hpp"
#include "source/player.hpp"
#include "source/replay/replay.hpp"
#include "source/stored/demo.hpp"
#include "source/stored/interleaved_eyes.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t pairs_kept_for_a_slow_disk = 16;

std::unique_ptr<PairReader> open_stored(const Options& options) {
  CameraSettings for_cameras_only = options.camera;
  for_cameras_only.pixel_format.clear();
  if (for_cameras_only != CameraSettings{})
    log::warn("the camera's settings have no effect on files");

  const FileOptions files =
      with_pixel_format(options.files, options.camera.pixel_format, options.sources);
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

/// Those that belong to the calibration, or the others.
OptionTexts recorded_options(const Replay& replay, bool of_calibration) {
  OptionTexts texts = replay.setup().options;
  std::erase_if(texts, [&](const auto& option) {
    return (std::ranges::count(calibration_keys(), option.first) > 0) != of_calibration;
  });
  return texts;
}

}  // namespace

Input::Input(Options options) : options_(std::move(options)) {
  const Options given = options_;  // A recording adds its own.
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
  const SourceInfo info = source_->info();
  const bool calibrated = !given.calibration.empty() || !info.calibration.empty() ||
                          (replay_ != nullptr && replay_->setup().calibration);
  warn_of_unused_options(given, info, {!cameras.empty(), calibrated});
  first_shape_ = info.eyes.front();
  if (options_.command == Command::view || options_.command == Command::record)
    recorder_ = std::make_unique<SourceRecorder>(options_, *source_, replay_);
}

Input::~Input() = default;

void Input::open_player() {
  reader_ = open_stored(options_);
  replay_ = dynamic_cast<Replay*>(reader_.get());
  if (replay_ != nullptr) {
    adopt_recorded_options(options_, recorded_options(*replay_, false));
    replay_->set_calibration_keys(calibration_keys());
    replay_->set_calibration_replaced(!uses_recorded_calibration());
  }
  const SourceInfo& info = reader_->info();
  const RecordingOptions& wanted = options_.recording;
  if (wanted.start >= info.pairs) {
    throw Error({ErrorKind::input, "start"},
                "there is no pair {}: the last is {}. Give a lower --start.", wanted.start,
                info.pairs - 1);
  }
  const bool in_window = options_.command == Command::view;
  PlayOptions play{.loop = in_window, .limit = options_.frames, .first = wanted.start};
  if (in_window || wanted.speed) {
    const double speed = wanted.speed.value_or(1);
    play.fps = speed * options_.fps.value_or(info.fps.value_or(usual_fps));
    if (info.timed && !options_.fps) play.speed = speed;
  }
  source_ = std::make_unique<Player>(*reader_, play);
}

Recorder& Input::recorder() const { return recorder_->recorder(); }

std::stop_token Input::time_is_up() const { return recorder_->time_is_up(); }

void Input::record_correction(const RectifiedRig& corrected) {
  recorder_->set_correction(corrected);
}

bool Input::uses_recorded_calibration() const {
  return replay_ != nullptr && options_.calibration.calib.empty() &&
         options_.calibration.maps.empty();
}

std::size_t Input::pairs_to_come() const {
  if (!reader_) return options_.frames;
  const std::size_t left = reader_->info().pairs - options_.recording.start;
  return options_.frames > 0 ? std::min<std::size_t>(options_.frames, left) : left;
}

std::array<int, 2> Input::region_shift(const EyeInfo& left) const {
  if (uses_recorded_calibration()) return replay_->setup().region_shift;
  const Orientation& turned = options_.orientation.front();
  if (options_.files.split || turned.flip != Flip::none || turned.rotation != Rotation::none)
    return {};
  return {left.origin[0] - first_shape_.origin[0], left.origin[1] - first_shape_.origin[1]};
}

std::optional<Calibration> Input::calibration() const {
  if (recorder_) recorder_->set_unrectified();
  const SourceInfo info = source_->info();
  const bool recorded = uses_recorded_calibration();
  Options completed = options_;
  if (recorded) adopt_recorded_options(completed, recorded_options(*replay_, true));
  CalibrationOptions& wanted = completed.calibration;
  const bool from_bag = recorded && !replay_->facts().version;
  const SourceCalibration own{info.calibration, recorded ? replay_->setup().calibration : nullptr};
  if (wanted.empty() && own.empty()) return std::nullopt;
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
    frames.push_back(upright_size(options_.orientation.at(frames.size()), eye.format.size));
  try {
    Calibration calibration = load_calibration(wanted, frames, own);
    const std::optional<EyeTurns> turns = recorded ? replay_->setup().turns : std::nullopt;
    const Calibration given{.files = calibration.files, .rig = calibration.rig};
    if (turns) apply_turns(calibration, *turns);
    if (recorder_)
      recorder_->set_calibration(wanted, given, shift, options_to_record(completed), turns, own);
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

void Input::take_calibration_of(const Options& from) {
  take_calibration(options_, from);
  if (replay_ != nullptr) replay_->set_calibration_replaced(!uses_recorded_calibration());
}

Calibration Input::recalibrate(const Options& wanted) {
  const Options before = options_;
  take_calibration_of(wanted);
  try {
    return calibration().value();
  } catch (const Error&) {
    restore_calibration(before);
    throw;
  }
}

void Input::restore_calibration(const Options& before) {
  take_calibration_of(before);
  static_cast<void>(calibration_if_it_fits());  // Tells the recorder.
}

PipelineSetup Input::pipeline_setup(std::optional<Calibration> calibration) const {
  // A pipeline starts to rectify when it gets its first tables, as a recording's may come late.
  if (options_.command != Command::view && !options_.mode.rectify) calibration.reset();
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
