#pragma once

#include <map>
#include <memory>
#include <stdexcept>

#include "calib/calibration.hpp"
#include "capture/source_info.hpp"
#include "core/frame.hpp"
#include "recording/ros_messages.hpp"

// What a recording holds beside the pixels. docs/recording.md describes the format.
namespace stereoscope {

inline constexpr int recording_version = 1;
inline constexpr std::string_view note_topic = "/stereoscope/pair";
/// The metadata record that ends a recording, and its count of the pairs that found no room.
inline constexpr std::string_view totals_name = "stereoscope";
inline constexpr std::string_view unrecorded_key = "unrecorded";

inline std::string eye_topic(std::size_t eye, std::string_view kind) {
  return "/stereo/" + std::string(eye_name(eye)) + '/' + std::string(kind);
}

/// What changes only when a source changes shape.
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
