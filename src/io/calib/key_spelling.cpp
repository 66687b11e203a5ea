#include "io/calib/key_spelling.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "base/log.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

namespace stereoscope {
namespace {

struct Spellings {
  Field field;
  std::string_view words;
};

// Squashed, and without the camera's label, which may come before or after.
constexpr std::array<Spellings, 11> spellings{{
    {Field::matrix,
     "k m cm mtx cmtx matrix kmatrix cameramatrix cammatrix cameramat cammat cammats intrinsic "
     "intrinsics intrinsicmatrix intrinsicsmatrix cameraintrinsic cameraintrinsics"},
    {Field::distortion,
     "d dc kc dist distcoef distcoefs distcoeff distcoeffs distcoefficients distortion "
     "distortions distortioncoef distortioncoefs distortioncoeff distortioncoeffs "
     "distortioncoefficient distortioncoefficients distortionparams distortionparameters "
     "distortionmatrix distortionvector cameradistortion"},
    {Field::rectification,
     "rect recttrans rectification rectificationmatrix rectificationtransform"},
    {Field::projection, "p proj projmat projmats projmatrix projection projectionmatrix"},
    {Field::rotation, "r om rot rvec rotmat rotmatrix rotation rotationmatrix rotationvector"},
    {Field::translation,
     "t tvec trns trans transvec transvector translation translationvector translationmatrix"},
    {Field::width, "width imagewidth imgwidth framewidth"},
    {Field::height, "height imageheight imgheight frameheight"},
    {Field::size, "size dim resolution imagesize imgsize framesize imageshape"},
    {Field::model, "distortionmodel cameramodel lensmodel distortiontype"},
    {Field::fisheye_flag, "fisheye isfisheye fisheyemodel usefisheye"},
}};

std::string without(std::string text, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) replace_first(text, word);
  return text;
}

/// The longest spelling wins, and one with a standard label beats any with a file's own word.
std::optional<KeyMeaning> meaning_of_leaf(std::string_view leaf) {
  constexpr std::size_t standard_bonus = 100;
  std::optional<KeyMeaning> best;
  std::size_t best_score = 0;
  const auto consider = [&](Field field, std::string_view word, std::string_view rest) {
    const std::string label = standard_label(rest);
    const bool standard = rest.empty() || !label.empty();
    const bool takes_any_label = field == Field::matrix || field == Field::distortion;
    if (!standard && (!takes_any_label || word.size() < 3 || word == "matrix")) return;
    const std::size_t score = word.size() + (standard ? standard_bonus : 0);
    if (score <= best_score) return;
    best = {field, standard ? label : std::string(rest)};
    best_score = score;
  };
  for (const Spellings& row : spellings) {
    for (const std::string_view word : split(row.words, " ")) {
      if (leaf.starts_with(word)) consider(row.field, word, leaf.substr(word.size()));
      if (leaf.ends_with(word))
        consider(row.field, word, leaf.substr(0, leaf.size() - word.size()));
    }
  }
  return best;
}

/// The label in free text, such as "narrow_stereo/left" or "cam1_calibration".
std::string label_in(std::string_view text) {
  const std::string lower = to_lower(text);
  const std::vector<std::string_view> words = split(lower, "_-./ ");
  const auto names = [&](std::string_view side) {
    return std::ranges::any_of(words, [&](std::string_view word) {
      return word.starts_with(side) || word == side.substr(0, 1) ||
             (word.ends_with(side) && !word.ends_with("bright") && !word.ends_with("upright"));
    });
  };
  if (names("left") != names("right")) return names("left") ? "left" : "right";
  for (const std::string_view word : words) {
    if (word.starts_with("cam") && !standard_label(word).empty()) return standard_label(word);
  }
  return {};
}

std::string camera_name(const Document& document) {
  for (const Entry& entry : document.entries) {
    if (entry.path.back() == "cameraname" || entry.path.back() == "frameid") return entry.text;
  }
  return {};
}

std::string file_name(const Document& document) {
  return std::filesystem::path(document.file).stem().string();
}

std::string folder_name(const Document& document) {
  return std::filesystem::path(document.file).parent_path().filename().string();
}

}  // namespace

std::string standard_label(std::string_view word) {
  const std::string core = without(std::string(word), {"camera", "cam", "stereo", "eye"});
  if (core == "l" || core == "left") return "left";
  if (core == "r" || core == "right") return "right";
  return core.size() == 1 && is_digit(core[0]) ? core : "";
}

std::optional<KeyMeaning> meaning_of(const Entry& entry) {
  std::optional<KeyMeaning> meaning = meaning_of_leaf(without(entry.path.back(), {"stereo"}));
  if (!meaning) return std::nullopt;
  // A lone k1 or p1 is a coefficient, not a matrix.
  if (meaning->field <= Field::translation && entry.numbers.size() == 1 && entry.shape.empty()) {
    return std::nullopt;
  }
  for (auto level = entry.path.rbegin() + 1; level != entry.path.rend(); ++level) {
    for (const char* other_thing : {"roi", "board", "pattern", "target", "viewer"}) {
      if (contains(*level, other_thing)) return std::nullopt;
    }
    if (meaning->label.empty()) meaning->label = standard_label(*level);
    if (meaning->label.empty()) meaning->label = label_in(*level);
  }
  return meaning;
}

std::vector<std::string> label_camera_files(const std::vector<const Document*>& documents) {
  std::vector<std::string> labels(documents.size());
  for (const auto clue : {camera_name, file_name, folder_name}) {
    std::ranges::transform(documents, labels.begin(),
                           [&](const Document* document) { return label_in(clue(*document)); });
    const std::set<std::string> distinct(labels.begin(), labels.end());
    const auto numbers =
        std::ranges::count_if(labels, [](const std::string& label) { return label.size() == 1; });
    const bool one_kind = numbers == 0 || numbers == std::ssize(labels);
    if (one_kind && distinct.size() == labels.size() && !distinct.contains("")) return labels;
  }
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = std::to_string(i);
  if (labels.size() > 1) {
    log::info("the files do not say which camera is which; taking {} as the left",
              documents.front()->file);
  }
  return labels;
}

std::map<int, const Document*> number_camera_files(const std::vector<const Document*>& documents) {
  const std::vector<std::string> labels = label_camera_files(documents);
  std::map<int, const Document*> files;
  for (std::size_t i = 0; i < labels.size(); ++i)
    files[parse_number<int>(labels[i]).value_or(
        labels[i] == "right" && labels.size() > 1 ? 1 : 0)] = documents[i];
  return files;
}

std::vector<int> camera_numbers(const std::map<int, const Document*>& files) {
  return transformed(files, [](const auto& file) { return file.first; });
}

bool is_our_table_file(const Document& document) {
  return document.find("left_x") != nullptr && document.find("valid") != nullptr;
}

}  // namespace stereoscope
