#include "io/frames/file_list.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/frames/name_times.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr std::string_view frame_extensions =
    ".png .pgm .ppm .pnm .tif .tiff .jpg .bmp .npy .ser .dng .webp .mpo .jps .pns "
    ".raw .bin .bayer .dat .gray .grey";
constexpr std::string_view preview_extensions = ".png .jpg .bmp .webp";
constexpr std::string_view stray_extensions =
    ".txt .md .csv .db .ini .json .xml .yaml .yml .log .npz .part";

std::string kind_of(const fs::path& path) {
  const std::string extension = to_lower(path.extension().string());
  if (extension == ".tiff") return ".tif";
  return extension == ".jpeg" ? ".jpg" : extension;
}

Paths without_strays(Paths paths) {
  std::erase_if(paths, [](const fs::path& path) {
    std::error_code ignored;
    return path.filename().string().starts_with('.') ||
           is_one_of(kind_of(path), stray_extensions) ||
           type_of(path, ignored) != fs::file_type::regular;
  });
  const auto is_frame = [](const fs::path& path) {
    return is_one_of(kind_of(path), frame_extensions);
  };
  if (std::ranges::any_of(paths, is_frame)) std::erase_if(paths, std::not_fn(is_frame));
  return paths;
}

/// A preview beside raw frames is no part of the sequence.
void keep_commonest_kind(Paths& paths, const std::string& source) {
  std::map<std::string, std::size_t> counts;
  for (const fs::path& path : paths)
    ++counts[is_one_of(kind_of(path), frame_extensions) ? kind_of(path) : ""];
  if (counts.size() < 2) return;
  const auto rank = [](const auto& count) {
    return std::pair(count.second, !is_one_of(count.first, preview_extensions));
  };
  const std::string kind = std::ranges::max_element(counts, {}, rank)->first;
  const std::size_t others =
      std::erase_if(paths, [&](const fs::path& path) { return kind_of(path) != kind; });
  log::warn("{}: using its {} {} files and not the {} of other kinds; a quoted glob picks others",
            source, paths.size(), kind, others);
}

Paths list_folder(const fs::path& folder) {
  Paths paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  if (error)
    throw Error("cannot list {}: {}. Check its permissions.", folder.string(), error.message());
  return without_strays(std::move(paths));
}

/// Natural order would put 1700000000.1 before 1700000000.05.
void order_by_time(Paths& paths, const std::string& source) {
  const std::optional<NameTimes> found = times_in_names(transformed(paths, frame_name));
  if (!found) return;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (found->times[i]) order.push_back(i);
  }
  if (const auto stray = std::ranges::find(found->times, std::optional<Duration>());
      stray != found->times.end()) {
    log::warn("{}: leaving out {} with no time in the name, such as {}", source,
              paths.size() - order.size() == 1 ? "a file" : "files",
              paths[stray - found->times.begin()].filename().string());
  }
  // A counter outranks a clock that was set back now and then.
  std::size_t falls = 0;
  for (std::size_t i = 1; i < order.size(); ++i)
    falls += found->times[order[i]] < found->times[order[i - 1]] ? 1 : 0;
  if (!found->counted || 4 * falls > order.size())
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return *found->times[i]; });
  paths = transformed(order, [&](std::size_t i) { return std::move(paths[i]); });
}

Paths find_files(const std::string& source) {
  std::error_code ignored;
  Paths paths;
  if (type_of(source, ignored) == fs::file_type::directory) {
    paths = list_folder(source);
    // EuRoC and KITTI keep a camera's frames one level down.
    const fs::path data = fs::path(source) / "data";
    if (paths.empty() && fs::is_directory(data, ignored)) paths = list_folder(data);
    if (paths.empty())
      throw Error("{} holds no frames. Name the folder that the frame files are in.", source);
  } else if (fs::exists(source, ignored) || source.find_first_of("*?[{~") == std::string::npos) {
    return {source};
  } else {
    paths = without_strays(expand_glob(source));
    if (paths.empty())
      throw Error("no frame file matches {}. Check the path and the pattern.", source);
  }
  return paths;
}

}  // namespace

std::string first_file_name(const std::string& source) {
  try {
    return std::ranges::min(find_files(source)).filename().string();
  } catch (const Error&) {
    return {};
  }
}

Paths list_frame_files(const std::string& source) {
  Paths paths = find_files(source);
  keep_commonest_kind(paths, source);
  std::vector<std::string> names =
      transformed(paths, [](const fs::path& path) { return path.string(); });
  std::ranges::sort(names, natural_less);
  paths.assign(names.begin(), names.end());
  order_by_time(paths, source);
  return paths;
}

}  // namespace stereoscope
