#include "io/recording/pair_note.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "base/vectors.hpp"
#include "io/damage.hpp"
#include "io/ros/ros_images.hpp"

namespace stereoscope {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_note_bytes = 1 << 20;
constexpr int max_depth = 16;
constexpr double least_fps = 1e-6;
constexpr double most_fps = 1e9;

std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json describe(const EyeInfo& eye, const FrameStamp& stamp) {
  Json json{{"id", stamp.id},
            {"device_ns", stamp.device_time.count()},
            {"device_on_host_clock", stamp.on_host_clock},
            {"host_ns", stamp.arrival.time_since_epoch().count()},
            {"source", eye.container},
            {"source_packing", name_of(eye.format.packing)},
            {"bits", eye.format.bits},
            {"packing", name_of(ros::storable(eye.format).packing)},
            {"white", eye.format.white_level},
            {"origin", eye.origin}};
  if (stamp.exposed) json["exposed_ns"] = stamp.exposed->time_since_epoch().count();
  if (eye.levels) {
    json["levels"] = {{"black", eye.levels->black},
                      {"white", eye.levels->white},
                      {"white_balance", eye.levels->red_blue_gains},
                      {"matrix", eye.levels->matrix},
                      {"srgb", eye.levels->gamma.srgb}};
  }
  return json;
}

Json describe(const StoredCalibration& calibration) {
  return {{"kind", calibration.maps ? "maps" : "calib"},
          {"files", transformed(calibration.files, &CalibrationFile::name)}};
}

template <typename Number>
Number number_in(const Json& json, Number least, Number most) {
  const bool of_its_kind = std::is_integral_v<Number> ? json.is_number_integer() : json.is_number();
  if (!of_its_kind || json < least || json > most)
    throw DamageError("a pair's note has a wrong number");
  return json.get<Number>();
}

std::uint64_t count_in(const Json& json) {
  if (!json.is_number_unsigned()) throw DamageError("a pair's note has a wrong count");
  return json.get<std::uint64_t>();
}

Duration duration_in(const Json& json) {
  return Duration(number_in(json, std::numeric_limits<std::int64_t>::min(),
                            std::numeric_limits<std::int64_t>::max()));
}

TimePoint time_in(const Json& json) {
  return TimePoint(Duration(number_in<std::int64_t>(json, 0, latest_recorded_time.count())));
}

std::array<int, 2> position_in(const Json& json) {
  constexpr int reach = 1 << 20;
  return {number_in(json.at(0), -reach, reach), number_in(json.at(1), -reach, reach)};
}

EyeInfo read_eye(const Json& json) {
  constexpr int brightest = 65535;
  EyeInfo eye{.container = json.at("source"), .origin = position_in(json.at("origin"))};
  eye.format.bits = number_in(json.at("bits"), 8, 16);
  eye.format.packing = json.at("packing") == "msb" ? Packing::msb : Packing::none;
  eye.format.white_level = number_in(json.at("white"), 0, brightest);
  if (json.contains("levels")) {
    const Json& levels = json.at("levels");
    const Json& gains = levels.at("white_balance");
    // They are whatever a file said, which must not cost its pairs. JSON has null for NaN.
    const auto level = [&](const char* name) {
      return number_in(levels.at(name), std::numeric_limits<int>::min(),
                       std::numeric_limits<int>::max());
    };
    const auto gain = [&](std::size_t colour) {
      return gains.at(colour).is_null() ? 1 : gains.at(colour).get<double>();
    };
    eye.levels = {level("black"), level("white"), {gain(0), gain(1)}};
    eye.levels->gamma.srgb = levels.value("srgb", false);
    for (std::size_t i = 0; i < identity_matrix.size() && levels.contains("matrix"); ++i) {
      if (const Json& entry = levels.at("matrix").at(i); entry.is_number())
        eye.levels->matrix.at(i) = entry;
    }
  }
  return eye;
}

EyeTurns turns_in(const Json& json) {
  EyeTurns turns{};
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    for (std::size_t i = 0; i < turns[eye].size(); ++i)
      turns[eye][i] = number_in(json.at(eye).at(i), -2.0, 2.0);
    const cv::Matx33d turn(turns[eye].data());
    if (cv::norm(turn * turn.t() - cv::Matx33d::eye()) > 1e-3 || cv::determinant(turn) < 0)
      throw DamageError("a pair's note has a correction that is no rotation");
  }
  return turns;
}

RecordingSetup read_setup(const Json& json) {
  RecordingSetup setup{.options = json.at("options"),
                       .region_shift = position_in(json.at("region_shift"))};
  for (const Json& eye : json.at("eyes")) setup.eyes.push_back(read_eye(eye));
  if (setup.eyes.empty() || setup.eyes.size() > max_eyes)
    throw DamageError("a pair's note has {} eyes", setup.eyes.size());
  if (json.contains("fps")) setup.fps = number_in(json.at("fps"), least_fps, most_fps);
  if (json.contains("calibration")) {
    StoredCalibration calibration{json.at("calibration").at("kind") == "maps"};
    for (const Json& name : json.at("calibration").at("files")) calibration.files.push_back({name});
    setup.calibration = std::make_shared<StoredCalibration>(std::move(calibration));
    if (json.at("calibration").contains("turns"))
      setup.turns = turns_in(json.at("calibration").at("turns"));
  }
  return setup;
}

PairNote read_note(const Json& json) {
  PairNote note{count_in(json.at("number")), time_in(json.at("host_ns")),
                duration_in(json.at("skew_ns"))};
  for (std::size_t eye = 0; eye < json.at("eyes").size(); ++eye) {
    const Json& frame = json.at("eyes").at(eye);
    note.stamps.at(eye) = {count_in(frame.at("id")), duration_in(frame.at("device_ns")),
                           time_in(frame.at("host_ns")), frame.at("device_on_host_clock")};
    if (frame.contains("exposed_ns"))
      note.stamps.at(eye).exposed = TimePoint(duration_in(frame.at("exposed_ns")));
  }
  note.unrecorded = count_in(json.at("unrecorded"));
  for (const auto& drop : json.at("drops").items()) note.drops[drop.key()] = count_in(drop.value());
  if (json.contains("cameras")) note.cameras = to_text(json.at("cameras"));
  if (json.contains("calibration") && json.at("calibration").contains("number"))
    note.calibration_number = count_in(json.at("calibration").at("number"));
  note.paired_by = json.value("paired_by", "");
  return note;
}

}  // namespace

std::string to_json(const PairNote& note, const RecordingSetup& setup) {
  Json json{{"version", recording_version},
            {"number", note.number},
            {"host_ns", note.time.time_since_epoch().count()},
            {"skew_ns", note.skew.count()},
            {"unrecorded", note.unrecorded},
            {"drops", note.drops},
            {"options", setup.options},
            {"region_shift", setup.region_shift}};
  for (std::size_t eye = 0; eye < setup.eyes.size(); ++eye)
    json["eyes"].push_back(describe(setup.eyes[eye], note.stamps.at(eye)));
  if (const std::optional<double> fps = note.fps ? note.fps : setup.fps; fps > 0)
    json["fps"] = std::clamp(*fps, least_fps, most_fps);
  if (setup.calibration) {
    Json& calibration = json["calibration"] = describe(*setup.calibration);
    if (note.calibration_number > 0) calibration["number"] = note.calibration_number;
    if (setup.turns) calibration["turns"] = *setup.turns;
  }
  if (!note.paired_by.empty()) json["paired_by"] = note.paired_by;
  if (!note.cameras.empty()) json["cameras"] = Json::parse(note.cameras);
  return to_text(json);
}

std::pair<PairNote, RecordingSetup> parse_note(std::string_view json) {
  if (json.size() > max_note_bytes) throw DamageError("a pair's note is too long");
  try {
    const Json parsed = Json::parse(json, [](int depth, Json::parse_event_t, Json&) {
      if (depth > max_depth) throw DamageError("a pair's note is nested too deeply");
      return true;
    });
    if (const std::uint64_t version = count_in(parsed.at("version")); version > recording_version) {
      throw NewerRecording(fmt::format(
          "it has format version {}, and this release reads up to {}. Update Stereoscope.", version,
          recording_version));
    }
    RecordingSetup setup = read_setup(parsed);
    return {read_note(parsed), std::move(setup)};
  } catch (const Json::exception& failure) {
    throw DamageError("a pair's note is malformed ({:.120})", failure.what());
  }
}

std::string to_valid_utf8(const std::string& text) { return Json::parse(to_text(text)); }

}  // namespace stereoscope
