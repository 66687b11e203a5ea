#include "apps/start/dropped_files.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

bool is_calibration(const std::filesystem::path& path) {
  return has_extension(path, ".yml .yaml .xml .json .txt .ini .conf .npz .mat .cameramodel");
}

/// A file manager gives them in any order; "left", "cam0" and "L" all sort before their partners.
bool is_left_of(const std::string& one, const std::string& other) {
  return natural_less(to_lower(one), to_lower(other));
}

}  // namespace

DroppedFiles sort_dropped_files(std::vector<std::string> paths) {
  std::ranges::sort(paths, is_left_of);
  DroppedFiles files;
  for (const std::string& path : paths) {
    if (path.ends_with(".toml"))
      throw Error("settings are read at the start. Run again with --config {}.", path);
    if (is_calibration(path)) {
      files.calibration.emplace_back(path);
    } else {
      files.sources.push_back(path);
    }
  }
  if (files.sources.size() > max_eyes)
    throw Error("{} sources were dropped, and two is the most. Drop each eye's folder instead.",
                files.sources.size());
  return files;
}

}  // namespace stereoscope
