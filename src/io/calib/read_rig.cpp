// Which reader is tried when.
#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "io/calib/key_spelling.hpp"
#include "io/calib/read_context.hpp"
#include "io/calib/ready_tables.hpp"
#include "io/calib/shapes.hpp"
#include "rig/geometry/unit.hpp"

namespace stereoscope {
namespace {

using RigReader = std::optional<StereoRig> (*)(const ReadContext&);

/// What a reader would make of the files.
struct Trial {
  std::size_t cameras = 0;
  bool whole_pair = false;
  bool failed = false;
  bool wants_keys = false;  ///< It failed for a reason that --calib-keys settles.
};

/// Logs and reports nothing.
Trial try_reader(RigReader reader, const ReadContext& context) {
  const log::Scope silence(std::make_shared<log::Context>(log::Context{log::Level::error}));
  CalibrationReport report;
  try {
    const std::optional<StereoRig> rig =
        reader({context.documents, context.options, context.frame, report});
    if (!rig) return {};
    const bool given = rig->cameras.front().rectification && rig->cameras.back().rectification;
    return {rig->cameras.size(), rig->cameras.size() == max_eyes && (rig->left_to_right || given)};
  } catch (const Error& failure) {
    return {.failed = true, .wants_keys = failure.option() == "calib-keys"};
  }
}

/// As "right_to_left", "cam1_to_cam0" or "left_from_right".
bool runs_from_right_to_left(std::string_view key) {
  const Words words = words_of(key);
  const auto link = std::ranges::find_if(
      words, [](const std::string& word) { return is_one_of(word, "to from"); });
  if (link == words.end()) return false;
  // The lower number is the left camera.
  const auto first_eye = [](auto word, const auto& end) -> std::optional<int> {
    if (word != end && is_camera_word(*word)) ++word;
    if (word == end) return std::nullopt;
    if (is_one_of(*word, "l left r right")) return word->front() == 'l' ? 0 : 1;
    return parse_number<int>(*word);
  };
  const std::optional<int> before = first_eye(std::make_reverse_iterator(link), words.rend());
  const std::optional<int> after = first_eye(std::next(link), words.end());
  return before && after && (*link == "to" ? *before > *after : *before < *after);
}

/// OpenCV's names stand for its direction too, unless the key says otherwise.
bool has_reversed_pose(const Document& document) {
  return std::ranges::any_of(document.entries, [](const Entry& entry) {
    const bool reversed =
        contains(squash(entry.key), "righttoleft") || runs_from_right_to_left(entry.key);
    const std::optional<KeyMeaning> meaning = reversed ? meaning_of(entry) : std::nullopt;
    return meaning && meaning->field == Field::translation;
  });
}

std::optional<StereoRig> read_named_pair(const ReadContext& context) {
  const bool whole = try_reader(read_named_matrices, context).whole_pair &&
                     std::ranges::none_of(context.documents, has_reversed_pose);
  return whole ? read_named_matrices(context) : std::nullopt;
}

/// Going by shape would pass over such a value in silence.
bool is_broken_matrix(const Entry& entry) {
  const std::optional<KeyMeaning> meaning = meaning_of(entry);
  const std::vector<double>& v = entry.numbers;
  if (!meaning || meaning->field > Field::translation || v.size() < 2) return false;
  if (meaning->field == Field::rotation && v.size() == 9)
    return !is_rotation(cv::Matx33d(v.data()));
  if (meaning->field == Field::projection && v.size() == 12 && v[10] == 1) return !(v[0] > 0);
  return !entry.problem.empty() ||
         !std::ranges::all_of(v, [](double number) { return std::isfinite(number); });
}

bool has_broken_matrix(const Document& document) {
  return std::ranges::any_of(document.entries, is_broken_matrix);
}

/// Where names give no whole pair, shapes may. If neither do, the one that got further says why.
std::optional<StereoRig> read_home_made(const ReadContext& context) {
  const Trial named = try_reader(read_named_matrices, context);
  if (named.failed && std::ranges::any_of(context.documents, has_broken_matrix))
    return read_named_matrices(context);
  const Trial shaped = try_reader(read_by_shape, context);
  const bool by_shape = shaped.whole_pair || (shaped.wants_keys && named.cameras != 1) ||
                        (!named.failed && named.cameras == 0);
  return by_shape ? read_by_shape(context) : read_named_matrices(context);
}

constexpr std::array<RigReader, 19> rig_readers{
    read_saved_rig,      read_kalibr,     read_euroc,      read_kitti,         read_zed,
    read_orb_slam3,      read_named_pair, read_basalt,     read_depthai,       read_dsec,
    read_mrcal,          read_okvis,      read_ov2slam,    read_vins_fusion,   read_stella,
    read_older_orb_slam, read_bouguet,    read_middlebury, read_kitti_odometry};

std::optional<StereoRig> read_any(const ReadContext& context) {
  if (context.options.keys) return read_by_shape(context);
  for (const RigReader reader : rig_readers) {
    if (std::optional<StereoRig> rig = reader(context)) return rig;
  }
  return read_home_made(context);
}

[[noreturn]] void refuse_without_camera(const Documents& documents) {
  if (holds_tables(documents)) {
    throw Error({.option = "maps"},
                "{} holds remap tables and no camera. Give it to --maps instead of --calib.",
                file_names(documents));
  }
  constexpr std::size_t most_listed = 12;
  std::vector<std::string> keys;
  for (const Document& document : documents) {
    for (const Entry& entry : document.entries) {
      if (keys.size() < most_listed && !entry.key.empty()) keys.push_back(entry.key);
    }
  }
  throw Error(
      "{} has no camera matrix, as 3x3 or as fx, fy, cx and cy. It holds {} (keys: {}). Add the "
      "file with the intrinsics.",
      file_names(documents), describe_shapes(find_shapes(documents)),
      keys.empty() ? "none" : join(keys, ", "));
}

std::optional<double> unit_in(const Entry& entry, const ReadContext& context) {
  constexpr double inch = 0.0254;
  const std::string name = to_lower(trim(entry.text));
  if (name == "in" || name == "inch" || name == "inches") return inch;
  const std::optional<double> unit = parse_unit(name);
  if (!unit && !context.options.unit) {
    context.report.warn(fmt::format(
        "{} is \"{}\", a unit that is not known. Give --unit m, cm, mm or a length such as 25mm.",
        entry.where(), entry.text));
  }
  return unit;
}

/// A unit that a file names and that we do not know leaves the format's in doubt too.
std::optional<double> stated_unit(const ReadContext& context, std::optional<double> of_format) {
  for (const Document& document : context.documents) {
    for (const char* key : {"unit", "units", "baseline_unit", "translation_unit", "length_unit"}) {
      const Entry* entry = document.find(key);
      if (entry != nullptr && !entry->text.empty()) return unit_in(context.use(*entry), context);
    }
  }
  return of_format;
}

/// A folder may hold anything, but a file that the user named was meant to count.
void warn_of_unused_files(const ReadContext& context) {
  for (const Document& document : context.documents) {
    if (context.used_files.contains(document.file) ||
        std::ranges::count(context.options.calib, std::filesystem::path(document.file)) == 0) {
      continue;
    }
    context.report.warn(fmt::format(
        "{} is not used: none of its keys adds to the {} calibration. See docs/calibration.md for "
        "the names.",
        document.file, context.report.format));
  }
}

}  // namespace

StereoRig read_rig(const ReadContext& context) {
  std::optional<StereoRig> rig = read_any(context);
  if (!rig) refuse_without_camera(context.documents);
  rig->files = file_names(context.documents);
  if (context.options.cameras && !context.had_a_choice)
    context.report.warn(
        fmt::format("--cameras has no effect on {}, which holds one pair.", rig->files));
  rig->unit = stated_unit(context, rig->unit);
  if (!rig->corrected) warn_of_unused_files(context);
  return *rig;
}

}  // namespace stereoscope
