#include "capture/source_recorder.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/json.hpp"
#include "io/recording/correction.hpp"
#include "io/ros/camera_info.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "sink/input_guard.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

RecorderOptions recorder_options(const Options& options, bool real_time, bool live) {
  const RecordingOptions& own = options.recording;
  return {own.compression,
          from_milliseconds(1000 * own.keep_seconds),
          own.keep_megabytes ? *own.keep_megabytes * 1'000'000 : physical_memory_bytes() / 4,
          real_time ? fs::path() : own.file.parent_path(),
          !real_time && !live,
          real_time};
}

std::shared_ptr<const StoredCalibration> files_behind(const CalibrationOptions& used,
                                                      const SourceCalibration& own,
                                                      const Calibration& calibration) {
  if (used.empty() && own.stored) return own.stored;
  auto stored = std::make_shared<StoredCalibration>(StoredCalibration{!used.maps.empty()});
  if (used.empty()) {
    stored->files.push_back({"calibration.yml", own.built_in});
    return stored;
  }
  for (const std::string& name : calibration.files) {
    const InputFile file(name);
    stored->files.push_back({name, file.read_some(0, file.size())});
  }
  return stored;
}

}  // namespace

SourceRecorder::SourceRecorder(const Options& options, bool real_time, FrameSource& source,
                               const Replay* replay)
    : options_(options),
      real_time_(real_time),
      source_(source),
      replay_(replay),
      recorder_(recorder_options(options, real_time, source.cameras() != nullptr),
                {[this](RecordingSetup& setup) { complete(setup); },
                 [this](const FramePair& pair, PairNote& note) { complete(pair, note); }}),
      exit_delay_([this] { return recorder_.wind_up(); }) {
  const fs::path& output = options.recording.file;
  if (!output.empty()) {
    refuse_if_input(options, {output});
    check_new_file(output, if_exists(options.overwrite));
  }
  if (!output.empty() && (real_time || options.recording.keep_seconds == 0))
    recorder_.start(output, if_exists(options.overwrite));
  if (const std::optional<double> seconds = options.recording.duration; seconds && !real_time) {
    const bool live = source.cameras() != nullptr;
    const std::optional<double> speed = live ? 1 : options.recording.speed;
    constexpr double for_ever = 4e9;
    limit_.emplace(from_milliseconds(1000 * std::min(*seconds * speed.value_or(1), for_ever)),
                   speed ? std::optional(from_milliseconds(1000 * *seconds)) : std::nullopt);
  }
  source.set_tap(*this);
}

SourceRecorder::~SourceRecorder() {
  try {
    finish();
  } catch (const Error& told_already) {
    log::write(log::Level::debug, told_already.what());
  }
}

void SourceRecorder::finish() {
  const RecordingOptions& own = options_.recording;
  if (!std::exchange(finished_, true) && !real_time_ && own.keep_seconds > 0)
    recorder_.start_with_recent(own.file, if_exists(options_.overwrite));
  recorder_.finish();
}

bool SourceRecorder::time_is_up() const { return limit_ && limit_->reached().stop_requested(); }

void SourceRecorder::set_unrectified() { rectifying_.reset(); }

void SourceRecorder::set_calibration(const CalibrationOptions& used, const Calibration& calibration,
                                     std::array<int, 2> region_shift, OptionTexts texts,
                                     const std::optional<EyeTurns>& turns,
                                     const SourceCalibration& own) {
  rectifying_ = Rectifying{files_behind(used, own, calibration), calibration.rig, region_shift,
                           std::move(texts), turns};
}

void SourceRecorder::set_correction(const RectifiedRig& corrected) {
  if (!rectifying_ || !rectifying_->rig) return;
  rectifying_->turns = turns_between(*rectifying_->rig, corrected);
  announce_setup();
}

void SourceRecorder::announce_setup() {
  if (!shape_.eyes.empty()) recorder_.on_start(shape_);
}

void SourceRecorder::on_start(const SourceInfo& info) {
  shape_ = info;
  recorder_.on_start(info);
}

void SourceRecorder::on_pair(const FramePair& pair) {
  const Duration taken = time_taken(pair);
  if (limit_ && !limit_->admits(taken)) return;
  rate_.add(TimePoint(taken));
  recorder_.on_pair(pair);
}

void SourceRecorder::complete(RecordingSetup& setup) {
  setup.options = options_to_record(options_);
  if (source_.cameras() != nullptr) {
    setup.fps.reset();  // Each pair's note gives the measured one.
  } else if (options_.fps > 0) {
    setup.fps = options_.fps;
  }
  std::shared_ptr<const RectifiedRig> rig;
  if (rectifying_) {
    setup.options.insert(rectifying_->texts.begin(), rectifying_->texts.end());
    setup.calibration = rectifying_->files;
    setup.region_shift = rectifying_->region_shift;
    setup.turns = rectifying_->turns;
    rig = setup.turns ? turned(*rectifying_->rig, *setup.turns) : rectifying_->rig;
  }
  for (std::size_t eye = 0; eye < setup.eyes.size(); ++eye) {
    setup.camera_infos.at(eye) = ros::to_camera_info(rig.get(), eye, setup.eyes[eye].format.size,
                                                     options_.orientation.at(eye));
  }
  if (rig && std::exchange(last_files_, setup.calibration->files.front().name) !=
                 setup.calibration->files.front().name) {
    const std::scoped_lock lock(unreported_mutex_);
    unreported_ = rig;
  }
}

bool SourceRecorder::keeps_own_time(const FramePair& pair) const {
  return pair.own_time && options_.fps.value_or(0) == 0;
}

double SourceRecorder::even_rate() const {
  return options_.fps > 0 ? *options_.fps : shape_.fps.value_or(usual_fps);
}

Duration SourceRecorder::time_taken(const FramePair& pair) const {
  if (source_.cameras() != nullptr)
    return pair.eyes[0].stamp.exposed.value_or(pair.arrival).time_since_epoch();
  if (keeps_own_time(pair)) return *pair.own_time;
  return from_milliseconds(1000 * static_cast<double>(pair.index) / even_rate());
}

TimePoint SourceRecorder::place_stamp(Duration stamp) {
  if (TimePoint(stamp + stamp_shift_) <= last_time_)
    stamp_shift_ = last_time_.time_since_epoch() + period_of(even_rate()) - stamp;
  return TimePoint(stamp + stamp_shift_);
}

void SourceRecorder::note_cameras(const CameraControl& cameras, PairNote& note) {
  SourceCounters counters = source_.counters();
  note.paired_by = std::move(counters.paired_by);
  note.drops = std::move(counters.drops);
  note.drops.erase("superseded");  // The display missed those, and we did not.
  Json settings = describe_cameras(cameras);
  for (Json& camera : settings) camera.erase("pixel_formats");
  note.cameras = to_text(settings, -1);
  constexpr std::size_t least_gaps = 3;
  note.fps = rate_.rate(source_.info().fps, least_gaps);
  // An exposure may lie before the arrival that timed the pair before it.
  note.time = last_time_ = std::max(note.time, last_time_ + Duration(1));
}

void SourceRecorder::complete(const FramePair& pair, PairNote& note) {
  if (const std::scoped_lock lock(unreported_mutex_); unreported_)
    ros::report_assumed_unit(std::exchange(unreported_, nullptr).get());
  if (const CameraControl* cameras = source_.cameras()) {
    if (pair.own_time) note.time = place_stamp(*pair.own_time);
    return note_cameras(*cameras, note);
  }
  const TimePoint played = note.time;
  if (replay_ != nullptr) note = replay_->note();
  const bool own = keeps_own_time(pair);
  if (!own && real_time_) {
    note.time = played;
    return;
  }
  const Duration taken = time_taken(pair);
  if (!timeline_) {
    timeline_.emplace(own && taken < latest_recorded_time ? TimePoint(taken) : played,
                      period_of(even_rate()));
  }
  note.time = timeline_->place(pair.index, taken);
}

}  // namespace stereoscope
