#include "io/calib/read_context.hpp"

#include <algorithm>
#include <cmath>

namespace stereoscope {

StatedWindow read_stated_window(const ReadContext& context, const Document& document,
                                const std::string& prefix) {
  const auto number = [&](const char* key) {
    const Entry* entry = document.find(prefix + key);
    if (entry == nullptr || entry->numbers == std::vector{0.0}) return 0;
    const double value = context.use(*entry).scalar();
    if (value < 0 || value > max_side || value != std::floor(value))
      throw Error("{} is {}, which is no number of pixels. Correct it.", entry->where(), value);
    return static_cast<int>(value);
  };
  StatedWindow window{{std::max(number("binning_x"), 1), std::max(number("binning_y"), 1)}};
  if (document.find(prefix + "roi/x_offset") != nullptr) {
    window.region = {number("roi/x_offset"), number("roi/y_offset"), number("roi/width"),
                     number("roi/height")};
  }
  return window;
}

SensorWindow window_for(const ReadContext& context, const RigCamera& camera, Size frame) {
  SensorWindow window = context.options.window;
  const bool user_says = window.binning || window.crop;
  const auto& [binning, region] = camera.window;
  const Size region_size{region.width, region.height};
  const bool binned = binning != std::array{1, 1};
  const bool cropped =
      region.tl() != cv::Point() || (!region.empty() && region_size != camera.size);
  if (!binned && !cropped) return window;
  const std::string files = file_names(context.documents);
  if (frame == camera.size) {
    if (!user_says) {
      context.report.warn(fmt::format(
          "{} gives the {} camera a region or binning, but the frames have its full size, {}; "
          "assuming that they are whole.",
          files, camera.name, to_string(frame)));
    }
    return window;
  }
  if (binned && !window.binning) window.binning = {1.0 * binning[0], 1.0 * binning[1]};
  if (cropped && !window.crop) window.crop = {region.x, region.y};
  const bool fits = std::abs(frame.width * binning[0] - region.width) < binning[0] &&
                    std::abs(frame.height * binning[1] - region.height) < binning[1];
  if (cropped && !region.empty() && !fits && !user_says) {
    throw SizeMisfitError(
        {fmt::format("{} gives the {} camera a region of {}, binned {}x{}, and its frames are {}.",
                     files, camera.name, to_string(region_size), binning[0], binning[1],
                     to_string(frame)),
         "Give the true --binning and --crop."});
  }
  return window;
}

}  // namespace stereoscope
