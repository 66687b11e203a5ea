#include "app/input_guard.hpp"

#include <algorithm>

#include "app/options.hpp"
#include "core/error.hpp"
#include "formats/file_list.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

bool same(const fs::path& one, const fs::path& other) {
  std::error_code absent;
  return fs::equivalent(one, other, absent);
}

bool is_frame_of(const std::string& source, const fs::path& file) {
  try {
    return std::ranges::any_of(list_frame_files(source),
                               [&](const fs::path& frame) { return same(frame, file); });
  } catch (const Error&) {
    return false;  // Opening the source says what is wrong with it.
  }
}

}  // namespace

void refuse_if_input(const Options& options, const fs::path& output) {
  if (std::error_code absent; !fs::is_regular_file(output, absent)) return;
  const auto holds_frame = [&](const std::string& source) { return is_frame_of(source, output); };
  const auto holds_calibration = [&](const fs::path& given) {
    return same(given, output) || same(given, fs::absolute(output).parent_path());
  };
  if (std::ranges::any_of(options.sources, holds_frame) ||
      std::ranges::any_of(options.calibration.calib, holds_calibration) ||
      std::ranges::any_of(options.calibration.maps, holds_calibration))
    throw Error("{} is an input. Give the output another name.", output.string());
}

}  // namespace stereoscope
