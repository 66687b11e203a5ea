#include "io/bag/bag_parts.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "io/bag/bag_file.hpp"
#include "io/bag/packed_file.hpp"
#include "os/folders.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

/// Empty if anything else than notes lies among them, unless metadata.yaml vouches for the bag. One
/// that was not closed has none.
std::vector<fs::path> parts_among(const std::vector<fs::path>& paths, bool described) {
  constexpr std::string_view notes =
      ".txt .md .json .yaml .yml .log .db3-wal .db3-shm .db3-journal .orig.active";
  const std::set<fs::path> present(paths.begin(), paths.end());
  // `zstd -d` and `rosbag compress` leave the old file beside the new one.
  const auto is_copy = [&](const fs::path& path) {
    fs::path original = unpacked_name(path);
    if (has_extension(path, ".orig.bag")) original.replace_extension().replace_extension(".bag");
    return original != path && present.contains(original);
  };
  std::vector<fs::path> parts;
  for (const fs::path& path : paths) {
    if (has_extension(path, notes)) continue;
    std::error_code ignored;
    if (!has_bag_extension(path) || fs::is_directory(path, ignored)) {
      if (!described) return {};
    } else if (!is_copy(path)) {
      parts.push_back(path);
    }
  }
  std::ranges::sort(parts, natural_less, [](const fs::path& path) { return path.string(); });
  return parts;
}

}  // namespace

std::vector<fs::path> find_bag_parts(const std::string& source) {
  std::error_code error;
  if (fs::is_directory(source, error))
    return parts_among(entries_of(source), fs::exists(fs::path(source) / "metadata.yaml", error));
  if (!fs::exists(source, error)) return parts_among(expand_glob(source), false);
  if (fs::is_regular_file(source, error) && is_bag_file(source)) return {source};
  return {};
}

}  // namespace stereoscope
