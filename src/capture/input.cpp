#include "capture/input.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/open_source.hpp"
#include "capture/options/options.hpp"
#include "capture/source_recorder.hpp"
#include "capture/unused_options.hpp"
#include "image/orientation.hpp"
#include "io/calib/load_calibration.hpp"
#include "io/recording/correction.hpp"
#include "source/live/ros_topics.hpp"
#include "source/player.hpp"
#include "source/replay/replay.hpp"
#include "source/stored/data_set.hpp"
#include "source/stored/file_reader.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t pairs_kept_for_a_slow_client = 16;

/// Those that belong to the calibration, or the others.
OptionTexts recorded_options(const Replay& replay, bool of_calibration) {
  OptionTexts texts = replay.setup().options;
  std::erase_if(texts, [&](const auto& option) {
    return (std::ranges::count(calibration_keys(), option.first) > 0) != of_calibration;
  });
  return texts;
}

/// Fills in what the user left out. Gives whether the files are the data set's.
bool complete_from(const DataSet& data_set, CalibrationOptions& wanted) {
  const bool its_files = wanted.empty();
  if (its_files) wanted.calib = data_set.calibration;
  if (!wanted.calib.empty() && !wanted.cameras) wanted.cameras = data_set.cameras;
  return its_files;
}

void set_real_time_pace(PlayOptions& play, const Options& options, const SourceInfo& info) {
  const double speed = options.recording.speed.value_or(1);
  // What feeds a pipe sets the pace of frames that have no rate.
  play.fps = speed * options.fps.value_or(info.fps.value_or(info.pairs > 0 ? usual_fps : 0));
  if (info.timed && !options.fps) play.speed = speed;
}

}  // namespace

Input::Input(Options options, const CaptureSetup& setup, std::unique_ptr<FrameSource> source)
    : options_(std::move(options)), looping_(setup.real_time), source_(std::move(source)) {
  Options given = options_;  // A recording adds its own.
  const bool recording = !options_.recording.file.empty();
  if (!source_) {
    check_sources(options_);
    // A recorder sees every pair, whether or not anyone takes it.
    const bool newest_only = looping_ || (recording && setup.destination == Destination::none);
    source_ = open_cameras(options_, newest_only ? 1 : pairs_kept_for_a_slow_client);
  }
  if (!source_) open_player();
  if (replay_ == nullptr && !options_.recording.topics.empty() &&
      std::ranges::none_of(options_.sources, is_ros_source))
    log::warn("--topics has no effect on a source that is not a bag");
  const SourceInfo info = source_->info();
  if (info.data_set) given.calibration.cameras.reset();  // It picks folders too.
  warn_of_unused_options(given, info, {source_->cameras() != nullptr, has_calibration()});
  first_shape_ = info.eyes.front();
  if (looping_ || recording)
    recorder_ = std::make_unique<SourceRecorder>(options_, looping_, *source_, replay_);
}

Input::~Input() = default;

void Input::open_player() {
  reader_ = open_stored(options_, looping_);
  replay_ = dynamic_cast<Replay*>(reader_.get());
  if (replay_ != nullptr) {
    adopt_recorded_options(options_, recorded_options(*replay_, false));
    replay_->set_calibration_keys(calibration_keys());
    replay_->set_calibration_replaced(!uses_recorded_calibration());
  }
  const SourceInfo& info = reader_->info();
  const RecordingOptions& wanted = options_.recording;
  if (info.pairs > 0 && wanted.start >= info.pairs) {
    throw Error({ErrorKind::input, "start"},
                "there is no pair {}: the last is {}. Give a lower --start.", wanted.start,
                info.pairs - 1);
  }
  PlayOptions play{.loop = looping_, .limit = options_.frames, .first = wanted.start};
  play.may_rest = looping_ && !options_.fps && options_.frames == 0;
  if (looping_ || wanted.speed) set_real_time_pace(play, options_, info);
  source_ = std::make_unique<Player>(*reader_, play);
}

FrameFiles* Input::files() const { return dynamic_cast<FrameFiles*>(reader_.get()); }

void Input::set_speed(std::optional<double> speed) {
  auto* player = dynamic_cast<Player*>(source_.get());
  if (player == nullptr)
    throw UsageError({.option = "speed"}, "only stored pairs have a speed. Cameras take --fps.");
  options_.recording.speed = speed;
  PlayOptions play;
  set_real_time_pace(play, options_, player->info());
  player->set_pace(play.fps, play.speed);
}

Recorder& Input::recorder() const {
  if (!recorder_) throw UsageError("this capture cannot record. Give it --record.");
  return recorder_->recorder();
}

void Input::check_recording() const {
  if (options_.recording.file.empty()) return;
  if (const std::string failure = recorder().status().progress.failure; !failure.empty())
    throw Error({ErrorKind::output}, "{}", failure);
}

void Input::finish_recording() const {
  if (recorder_) recorder_->finish();
}

bool Input::time_is_up() const { return recorder_ && recorder_->time_is_up(); }

void Input::record_correction(const RectifiedRig& corrected) {
  if (recorder_) recorder_->set_correction(corrected);
}

void Input::set_live(ModeRequest mode, const ColourSettings& colour, const ViewSettings& view) {
  const OptionTexts before = live_options_to_record(options_);
  options_.mode = mode;
  options_.colour = colour;
  options_.view = view;
  for (const auto& [key, text] : live_options_to_record(options_)) {
    if (recorder_ && text != before.at(key)) recorder().set_option(key, text);
  }
}

bool Input::uses_recorded_calibration() const {
  return replay_ != nullptr && options_.calibration.calib.empty() &&
         options_.calibration.maps.empty();
}

std::size_t Input::pair_count() const {
  if (options_.recording.duration && recorder_ && !looping_) return 0;
  if (!reader_ || looping_ || reader_->info().pairs == 0) return options_.frames;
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

bool Input::has_calibration() const {
  const SourceInfo info = source_->info();
  return !options_.calibration.empty() || !info.calibration.empty() ||
         (info.data_set && !info.data_set->calibration.empty()) ||
         (replay_ != nullptr && replay_->setup().calibration) || source_->calibration();
}

std::optional<Calibration> Input::calibration() const {
  if (recorder_) recorder_->set_unrectified();
  const SourceInfo info = source_->info();
  const bool recorded = uses_recorded_calibration();
  Options completed = options_;
  if (recorded) adopt_recorded_options(completed, recorded_options(*replay_, true));
  CalibrationOptions& wanted = completed.calibration;
  const SourceCalibration own{info.calibration,
                              recorded ? replay_->setup().calibration : source_->calibration()};
  const bool from_driver = recorded ? !replay_->facts().version : own.stored && wanted.empty();
  const bool unchosen = info.data_set ? complete_from(*info.data_set, wanted) : from_driver;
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
    // A driver's placeholder, or a stray file beside the frames, must not keep a source shut.
    if (!unchosen) throw;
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
  options_.calibration = from.calibration;
  if (replay_ != nullptr) replay_->set_calibration_replaced(!uses_recorded_calibration());
}

void Input::recalibrate(const Options& wanted, const std::function<void(Calibration)>& use) {
  const Options before = options_;
  take_calibration_of(wanted);
  try {
    std::optional<Calibration> loaded = calibration();
    if (!loaded)
      throw UsageError({.option = "calib"},
                       "a calibration cannot be taken away. Use --no-rectify.");
    use(std::move(*loaded));
  } catch (const Error&) {
    take_calibration_of(before);
    static_cast<void>(calibration_if_it_fits());  // Tells the recorder.
    throw;
  }
  if (recorder_) recorder_->announce_setup();
}

}  // namespace stereoscope
