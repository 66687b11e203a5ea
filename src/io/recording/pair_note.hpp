#pragma once

#include <map>
#include <memory>
#include <stdexcept>

#include "image/frame.hpp"
#include "io/ros/ros_messages.hpp"
#include "rig/geometry/calibration.hpp"
#include "source/source_info.hpp"

// What a recording holds beside the pixels. docs/recording.md describes the format.
namespace stereoscope {

inline constexpr int recording_version = 1;
inline constexpr std::string_view note_topic = "/stereoscope/pair";
/// The metadata record that ends a recording, and its count of the pairs that found no room.
inline constexpr std::string_view totals_name = "stereoscope";
inline constexpr std::string_view unrecorded_key = "unrecorded";

inline constexpr Duration latest_recorded_time{std::int64_t{1} << 62};

/// A file that is edited keeps its name, so each later calibration's attachments bear its number.
inline std::string attachment_name(const std::string& file, std::uint64_t calibration_number) {
  return calibration_number == 0 ? file : file + " #" + std::to_string(calibration_number);
}

/// A correction: how each eye's rectified rays are turned, as a 3x3 matrix row by row.
using EyeTurns = std::array<std::array<double, 9>, max_eyes>;

inline std::string eye_topic(std::size_t eye, std::string_view kind) {
  return "/stereo/" + std::string(eye_name(eye)) + '/' + std::string(kind);
}

/// What changes only with a source's shape or its calibration.
struct RecordingSetup {
  std::vector<EyeInfo> eyes;
  std::optional<double> fps;
  /// How to process the pairs: long options without their dashes, and their values as typed.
  std::map<std::string, std::string> options;
  /// How far a camera's region has moved from the one that --crop describes.
  std::array<int, 2> region_shift{};
  std::shared_ptr<const StoredCalibration> calibration;
  /// For other programs. We replay from `calibration`.
  std::array<ros::CameraInfo, max_eyes> camera_infos;
  std::optional<EyeTurns> turns;
};

/// What belongs to one pair. Its host times count from 1970.
struct PairNote {
  std::uint64_t number = 0;  ///< In its file.
  TimePoint time;
  Duration skew{};
  std::array<FrameStamp, max_eyes> stamps;
  std::uint64_t unrecorded = 0;  ///< Pairs left out of this file so far, for a slow disk.
  std::map<std::string, std::uint64_t> drops;  ///< The source's so far, by cause.
  std::string cameras;                         ///< Their settings as JSON; empty for files.
  std::optional<double>
      fps;                ///< The cameras' measured rate, to be written in place of the setup's.
  std::string paired_by;  ///< What two cameras' pairing rested on.
  std::uint64_t calibration_number = 0;  ///< Among its file's calibrations.
};

std::string to_json(const PairNote& note, const RecordingSetup& setup);

/// A recording that this release cannot read, however whole it is.
class NewerRecording : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// The eyes get no size and no pattern, which are the images', and the calibration's files get only
/// their names. Throws Error for damage.
std::pair<PairNote, RecordingSetup> parse_note(std::string_view json);

/// As the note spells it: bytes that are not UTF-8 become U+FFFD.
std::string to_valid_utf8(const std::string& text);

}  // namespace stereoscope
