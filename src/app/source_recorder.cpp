#include "app/source_recorder.hpp"

#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/input.hpp"
#include "app/input_guard.hpp"
#include "app/run_report.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "recording/camera_info.hpp"
#include "recording/replay.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

RecorderOptions recorder_options(const Options& options, bool live) {
  const RecordingOptions& own = options.recording;
  const bool in_window = options.command == Command::view;
  const auto memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return {own.compression,
          from_milliseconds(1000 * own.keep_seconds),
          own.keep_megabytes ? *own.keep_megabytes * 1'000'000 : memory / 4,
          in_window ? fs::path() : options.output.parent_path(),
          !in_window && !live,
          in_window};
}

std::shared_ptr<const StoredCalibration> files_behind(const CalibrationOptions& used,
                                                      const Calibration& calibration) {
  if (used.calib.empty() && used.maps.empty() && used.stored) return used.stored;
  auto stored = std::make_shared<StoredCalibration>(StoredCalibration{!used.maps.empty()});
  if (used.calib.empty() && used.maps.empty()) {
    stored->files.push_back({"calibration.yml", used.built_in});
    return stored;
  }
  for (const std::string& name : calibration.files) {
    const InputFile file(name);
    stored->files.push_back({name, file.read_some(0, file.size())});
  }
  return stored;
}

}  // namespace

SourceRecorder::SourceRecorder(const Options& options, FrameSource& source, const Replay* replay)
    : options_(options),
      source_(source),
      replay_(replay),
      recorder_(recorder_options(options, source.cameras() != nullptr),
                {[this](RecordingSetup& setup) { complete(setup); },
                 [this](const FramePair& pair, PairNote& note) { complete(pair, note); }}),
      exit_delay_([this] { return recorder_.wind_up(); }) {
  const bool in_window = options.command == Command::view;
  const fs::path& output = in_window ? options.recording.file : options.output;
  if (!output.empty()) {
    refuse_if_input(options, {output});
    check_new_file(output, if_taken(options));
  }
  if (!output.empty() && (in_window || options.recording.keep_seconds == 0))
    recorder_.start(output, if_taken(options));
  source.set_tap(recorder_);
}

SourceRecorder::~SourceRecorder() {
  try {
    recorder_.finish();
  } catch (const Error& told_already) {
    log::write(log::Level::debug, told_already.what());
  }
}

void SourceRecorder::set_unrectified() {
  calibrated_ = false;
  rig_ = nullptr;
}

void SourceRecorder::set_calibration(const CalibrationOptions& used, const Calibration& calibration,
                                     std::array<int, 2> region_shift) {
  files_ = files_behind(used, calibration);
  calibrated_ = true;
  rig_ = calibration.rig;
  region_shift_ = region_shift;
}

void SourceRecorder::complete(RecordingSetup& setup) const {
  setup.options = options_to_record(options_);
  if (source_.cameras() == nullptr && options_.fps > 0) setup.fps = options_.fps;
  if (calibrated_) setup.calibration = files_;
  setup.region_shift = region_shift_;
  for (std::size_t eye = 0; eye < setup.eyes.size(); ++eye) {
    setup.camera_infos.at(eye) = ros::to_camera_info(rig_.get(), eye, setup.eyes[eye].format.size,
                                                     options_.orientation.at(eye));
  }
}

void SourceRecorder::complete(const FramePair& pair, PairNote& note) {
  if (const CameraControl* cameras = source_.cameras()) {
    note.drops = source_.counters().drops;
    note.drops.erase("superseded");  // The display missed those, and we did not.
    Json settings = describe_cameras(*cameras);
    for (Json& camera : settings) camera.erase("pixel_formats");
    note.cameras = to_text(settings, -1);
    return;
  }
  const TimePoint played = note.time;
  if (replay_ != nullptr) note = replay_->note();
  if (options_.command == Command::view) {
    note.time = played;
    return;
  }
  // Without a window, files are read as fast as they can be, so their own times stand in.
  if (replay_ != nullptr && !options_.fps) return;
  const SourceInfo info = source_.info();
  const Duration device_time = pair.eyes[0].stamp.device_time;
  const bool stamped = info.fps && !options_.fps && (device_time != Duration() || pair.index == 0);
  const double fps = options_.fps > 0 ? *options_.fps : info.fps.value_or(usual_fps);
  const Duration offset =
      stamped ? device_time : from_milliseconds(1000 * static_cast<double>(pair.index) / fps);
  if (!first_time_) {
    first_time_ = played;
    first_offset_ = offset;
  }
  note.time = *first_time_ + std::max(offset - first_offset_, Duration());
}

}  // namespace stereoscope
