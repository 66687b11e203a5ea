#include "source/stored/data_set.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/frames/file_list.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;
using CameraNumbers = std::array<int, 2>;

/// A folder's entries, by their names in lower case.
struct Listing {
  explicit Listing(fs::path of) : folder(std::move(of)) {
    for (const fs::path& path : entries_of(folder))
      entries.emplace(to_lower(path.filename().string()), path);
  }

  /// The first of these names that is there; else nothing.
  [[nodiscard]] Paths first_of(std::string_view names) const {
    for (const std::string_view name : split(names, " ")) {
      if (const auto found = entries.find(name); found != entries.end()) return {found->second};
    }
    return {};
  }

  [[nodiscard]] Paths starting_with(std::string_view start) const {
    Paths found;
    for (auto at = entries.lower_bound(start); at != entries.end() && at->first.starts_with(start);
         ++at)
      found.push_back(at->second);
    return found;
  }

  fs::path folder;
  std::map<std::string, fs::path, std::less<>> entries;
};

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path above(const fs::path& folder) { return normal_name(folder / ".."); }

/// Empty unless both are folders.
Paths eye_folders(const Listing& listing, const std::string& left, const std::string& right) {
  Paths eyes;
  for (const std::string& name : {left, right}) {
    const auto found = listing.entries.find(name);
    if (found == listing.entries.end() || !is_folder(found->second)) return {};
    eyes.push_back(found->second);
  }
  return eyes;
}

/// Nothing unless frames lie in at least one of the eyes' folders.
std::optional<DataSet> with_frames_of(std::string kind, const Paths& eyes) {
  DataSet found{std::move(kind)};
  for (const fs::path& eye : eyes)
    found.sources.push_back((is_folder(eye / "images") ? eye / "images" : eye).string());
  const auto has_frames = [](const std::string& eye) { return !first_file_name(eye).empty(); };
  return std::ranges::any_of(found.sources, has_frames) ? std::optional(found) : std::nullopt;
}

/// A file of one of these names in each folder; else none.
Paths one_in_each(const Paths& folders, std::string_view names) {
  Paths files;
  for (const fs::path& folder : folders) {
    const Paths found = Listing(folder).first_of(names);
    if (found.empty()) return {};
    files.push_back(found.front());
  }
  return files;
}

/// Folders such as cam0 and cam1: those that --cameras asks for, or else the first usual pair.
Paths numbered_folders(const Listing& listing, std::string_view start, const Options& options,
                       std::initializer_list<CameraNumbers> usual,
                       CameraNumbers* chosen = nullptr) {
  const auto folders = [&](CameraNumbers numbers) {
    if (chosen != nullptr) *chosen = numbers;
    return eye_folders(listing, fmt::format("{}{}", start, numbers[0]),
                       fmt::format("{}{}", start, numbers[1]));
  };
  const std::optional<CameraNumbers>& asked = options.calibration.cameras;
  if (Paths eyes = asked ? folders(*asked) : Paths(); !eyes.empty()) return eyes;
  for (const CameraNumbers numbers : usual) {
    Paths eyes = folders(numbers);
    if (eyes.empty()) continue;
    if (!asked) return eyes;
    throw Error(
        {.option = "cameras"},
        "{0} has no folders {1}{2} and {1}{3}. Change --cameras, or name each eye's folder.",
        listing.folder.string(), start, (*asked)[0], (*asked)[1]);
  }
  return {};
}

/// Raw drives have image_00 and so on, and odometry sequences image_0. The colour pair is 2 and 3.
std::optional<DataSet> find_kitti(const Listing& listing, const Options& options) {
  for (const bool raw : {true, false}) {
    CameraNumbers numbers{};
    const Paths eyes =
        numbered_folders(listing, raw ? "image_0" : "image_", options, {{0, 1}, {2, 3}}, &numbers);
    std::optional<DataSet> found = with_frames_of(raw ? "KITTI raw" : "KITTI odometry", eyes);
    if (!found) continue;
    found->time_list = TimeList::numbered_lines;
    found->times = raw ? one_in_each(eyes, "timestamps.txt")
                       : one_in_each({listing.folder, listing.folder}, "times.txt");
    found->calibration = listing.first_of("calib_cam_to_cam.txt calib.txt");
    if (raw && found->calibration.empty())
      found->calibration = Listing(above(listing.folder)).first_of("calib_cam_to_cam.txt");
    if (numbers != CameraNumbers{0, 1}) found->cameras = numbers;
    return found;
  }
  return std::nullopt;
}

/// The names alone could be any numbered frames, so a calibration or true disparity must be there.
std::optional<DataSet> find_middlebury(const Listing& listing, const Options& /*options*/) {
  const bool calibrated = listing.entries.contains("calib.txt");
  for (const auto& [left, right, truth] : {std::array{"im2.", "im6.", "disp2."},
                                           {"view1.", "view5.", "disp1."},
                                           {"im0.", "im1.", "disp0"}}) {
    const std::array eyes{listing.starting_with(left), listing.starting_with(right)};
    const bool only_two = calibrated && listing.starting_with("im2.").empty() &&
                          listing.starting_with("view2.").empty();
    if (eyes[0].empty() || eyes[1].empty() || (!only_two && listing.starting_with(truth).empty()))
      continue;
    return DataSet{.kind = "Middlebury",
                   .sources = {eyes[0].front().string(), eyes[1].front().string()},
                   .calibration = listing.first_of("calib.txt")};
  }
  return std::nullopt;
}

/// Its pictures may be rectified, so a calibration beside them is not theirs.
std::optional<DataSet> find_export(const Listing& listing, const Options& /*options*/) {
  DataSet found{.kind = "Stereoscope export", .time_list = TimeList::exported};
  const Paths times = listing.first_of("times.csv");
  for (const std::string side : {"left_", "right_"}) {
    const auto is_exported = [&](const fs::path& path) {
      const std::string name = path.stem().string();
      return name.starts_with(side) && name.size() >= side.size() + 6 &&
             name.size() <= side.size() + 8 &&
             std::ranges::all_of(name.substr(side.size()), is_digit) &&
             has_extension(path, ".png .jpg");
    };
    Paths pictures = listing.starting_with(side);
    std::erase_if(pictures, std::not_fn(is_exported));
    if (pictures.empty()) break;
    if (std::ranges::adjacent_find(pictures, std::not_equal_to(), &fs::path::extension) !=
        pictures.end()) {
      throw Error(
          "{0} has both PNG and JPEG pictures. Give one kind, as '{0}/left*.png' '{0}/right*.png'.",
          listing.folder.string());
    }
    found.sources.push_back(escape_for_glob(listing.folder / side) + '*');
    found.times.insert(found.times.end(), times.begin(), times.end());
  }
  // A mono camera's pictures are plain frames, unless they have times.
  return found.sources.size() == max_eyes || !found.times.empty() ? std::optional(found)
                                                                  : std::nullopt;
}

/// Text, JSON and .ini files may be anything, so only their names can make them a calibration.
bool may_be_calibration(const fs::path& path) {
  const std::string name = to_lower(path.filename().string());
  const auto in_name = [&](std::string_view word) { return contains(name, word); };
  return has_extension(path, ".yml .yaml .xml .npz .conf .mat") ||
         (has_extension(path, ".txt .json .ini") &&
          (name.starts_with("ost.") ||
           std::ranges::any_of(split("calib trinsic camera_info", " "), in_name)));
}

/// In these folders, and in any of theirs that is named after a calibration.
Paths calibration_in(Paths folders) {
  // More than these are notes on each frame.
  constexpr std::size_t most_files = 8;
  for (const fs::path& folder : Paths(folders))
    std::ranges::copy_if(Listing(folder).starting_with("calib"), std::back_inserter(folders),
                         is_folder);
  Paths files;
  for (const fs::path& folder : folders) {
    Paths found = Listing(folder).starting_with("");
    std::erase_if(found, std::not_fn(may_be_calibration));
    if (found.size() <= most_files) files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

/// `top` is the folder that was named: this one, or one above it.
std::optional<DataSet> with_files_beside(const Listing& listing, const Paths& eyes,
                                         const fs::path& top) {
  std::optional<DataSet> found = with_frames_of("stereo", eyes);
  if (!found) return found;
  found->times = one_in_each(eyes, "data.csv");
  if (!found->times.empty()) found->time_list = TimeList::euroc;
  for (const Paths& folders : {eyes, Paths{listing.folder, listing.folder}}) {
    if (found->times.empty()) found->times = one_in_each(folders, "times.txt timestamps.txt");
  }
  found->calibration = one_in_each(eyes, "sensor.yaml");
  if (!found->calibration.empty()) {
    found->kind = "EuRoC";
    return found;
  }
  if (const Paths chain = Listing(above(listing.folder) / "dso").first_of("camchain.yaml");
      !chain.empty() && !found->times.empty()) {
    found->kind = "TUM-VI";
    found->calibration = chain;
    return found;
  }
  found->calibration = calibration_in({listing.folder, eyes[0], eyes[1]});
  if (found->calibration.empty() && top != listing.folder)
    found->calibration = calibration_in({top});
  return found;
}

std::optional<DataSet> find_numbered_cameras(const Listing& listing, const Options& options) {
  return with_files_beside(listing, numbered_folders(listing, "cam", options, {{0, 1}}),
                           options.sources.front());
}

/// Also as image_left and image_right, if only one such pair holds pictures of the scene.
std::optional<DataSet> find_left_and_right(const Listing& listing, const Options& options) {
  Paths eyes = eye_folders(listing, "left", "right");
  std::vector<Paths> others;
  for (const auto& [name, path] : listing.entries) {
    std::string partner = name;
    if (!replace_first(partner, "left", "right") || contains(name, "depth") ||
        contains(name, "disp") || contains(name, "seg"))
      continue;
    if (Paths pair = eye_folders(listing, name, partner); !pair.empty())
      others.push_back(std::move(pair));
  }
  if (eyes.empty() && others.size() == 1) eyes = others.front();
  return with_files_beside(listing, eyes, options.sources.front());
}

/// As left01.png and right01.png, in one folder whose every frame names one side.
std::optional<DataSet> find_sides_in_names(const Listing& listing, const Options& /*options*/) {
  const fs::path first = first_file_name(listing.folder.string());
  if (first.empty()) return std::nullopt;
  for (const auto& [left, right] :
       {std::pair{"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}}) {
    std::array<std::size_t, 3> counts{};  // Left, right, and neither or both.
    for (const auto& [lower, path] : listing.entries) {
      const std::string name = path.filename().string();
      if (path.extension() != first.extension()) continue;
      ++counts.at(contains(name, left) == contains(name, right) ? 2 : contains(name, left) ? 0 : 1);
    }
    if (counts[0] == 0 || counts[1] == 0 || counts[2] > 0) continue;
    DataSet found{"stereo"};
    for (const char* side : {left, right}) {
      found.sources.push_back(fmt::format("{}*{}*{}", escape_for_glob(listing.folder / ""), side,
                                          escape_for_glob(first.extension())));
    }
    // The window saves its snapshots, which are rectified, beside its corrected calibrations.
    if (!first.string().starts_with("snapshot_"))
      found.calibration = calibration_in({listing.folder});
    return found;
  }
  return std::nullopt;
}

/// One row a kind; the first that fits counts.
constexpr std::array data_set_kinds{find_kitti,      find_numbered_cameras, find_left_and_right,
                                    find_middlebury, find_export,           find_sides_in_names};

/// As left_rect/ or rectified_left01.png. A calibration beside them is likely the raw frames'.
bool is_named_rectified(const DataSet& found, const Listing& listing) {
  const fs::path eye = found.sources.front();
  const fs::path first = first_file_name(is_folder(eye) ? eye.string() : listing.folder.string());
  const std::string names = to_lower(
      (fs::absolute(listing.folder) / "").lexically_normal().parent_path().filename().string() +
      '/' + (is_folder(eye) ? eye.lexically_relative(listing.folder).generic_string() : "") + '/' +
      first.string());
  return std::ranges::any_of(split(names, "/_-. "), [](std::string_view word) {
    return is_one_of(word, "rect rectified undistorted");
  });
}

std::optional<DataSet> data_set_in(const Listing& listing, const Options& options) {
  for (const auto find : data_set_kinds) {
    std::optional<DataSet> found = find(listing, options);
    if (!found) continue;
    if (found->kind == "stereo" && !found->calibration.empty() &&
        is_named_rectified(*found, listing)) {
      found->doubts.push_back(
          fmt::format("the frames' names say that they are rectified, so {} is not used. If it is "
                      "for them, give it to --calib",
                      found->calibration.front().string()));
      found->calibration.clear();
    }
    return found;
  }
  return std::nullopt;
}

/// Archives unpack into folders of their own, as dataset/sequences/00.
std::optional<DataSet> only_data_set_below(const fs::path& top, const Options& options) {
  constexpr int most_levels = 3;
  constexpr std::size_t most_folders = 1000;
  Paths level{top};
  for (int depth = 0; depth < most_levels; ++depth) {
    Paths below;
    for (const fs::path& folder : level)
      std::ranges::copy_if(entries_of(folder), std::back_inserter(below), is_folder);
    if (below.size() > most_folders) break;
    std::ranges::sort(below, natural_less, [](const fs::path& path) { return path.string(); });
    std::optional<DataSet> first;
    Paths places;
    for (const fs::path& folder : below) {
      if (folder.filename() == "dso" && is_folder(above(folder) / "mav0")) continue;
      std::optional<DataSet> found = data_set_in(Listing(folder), options);
      if (found) places.push_back(folder);
      if (!first) first = std::move(found);
    }
    if (places.size() > 1) {
      throw Error("{} holds {} stereo sequences. Name one, such as {}.", top.string(),
                  places.size(), places.front().string());
    }
    if (first) return first;
    level = std::move(below);
  }
  return std::nullopt;
}

}  // namespace

std::optional<DataSet> find_data_set(const Options& options) {
  if (options.sources.size() != 1 || options.files.split || !is_folder(options.sources.front()))
    return std::nullopt;
  const ErrorScope errors(ErrorKind::input);
  const Listing listing(options.sources.front());
  // TUM-VI has the same frames again in dso, and its archive may lie beside both.
  const Paths inner = listing.first_of("mav0");
  std::optional<DataSet> found =
      inner.empty() ? data_set_in(listing, options) : data_set_in(Listing(inner.front()), options);
  const bool has_frames = !first_file_name(options.sources.front()).empty();
  if (found && has_frames && is_folder(found->sources.front())) {
    // The folder's own frames come first, unless they are so few as to be previews.
    const auto is_frame = [kind = fs::path(first_file_name(options.sources.front())).extension()](
                              const auto& entry) { return entry.second.extension() == kind; };
    if (found->kind == "stereo" && std::ranges::count_if(listing.entries, is_frame) > 2)
      return std::nullopt;
  }
  if (found || has_frames) return found;
  return only_data_set_below(listing.folder, options);
}

std::vector<std::string> frame_sources(const Options& options) {
  const std::optional<DataSet> found = find_data_set(options);
  return found ? found->sources : options.sources;
}

}  // namespace stereoscope
