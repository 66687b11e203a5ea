#include "apps/start/reading_preview.hpp"

#include <opencv2/imgproc.hpp>

#include "image/unpack.hpp"
#include "io/guess/stored_rows.hpp"

namespace stereoscope {
namespace {

/// Every `step`th pair of pixels in `length` from `first` on. Pairs keep a mosaic whole.
std::vector<int> preview_places(int first, int length, int step) {
  std::vector<int> places;
  for (int at = 0; at + 1 < length; at += 2 * step)
    places.insert(places.end(), {first + at, first + at + 1});
  return places;
}

cv::Mat3w preview_colours(const InputFile& file, const Reading& reading,
                          const std::vector<int>& columns, const std::vector<int>& rows) {
  const RawFormat& format = reading.format;
  const int channels = format.channels();
  const std::uint64_t top = reading.frames / 2 * format.size.height;
  cv::Mat samples(static_cast<int>(rows.size()), static_cast<int>(columns.size()),
                  CV_16UC(channels));
  for (int y = 0; y < samples.rows; ++y) {
    const std::vector<std::uint8_t> row =
        StoredRows{file, format, reading.offset}.bytes(top + rows[y]);
    auto* out = samples.ptr<std::uint16_t>(y);
    for (const int x : columns) {
      for (int i = x * channels; i < (x + 1) * channels; ++i)
        *out++ =
            static_cast<std::uint16_t>(read_sample(row.data(), i, format.bits, format.packing));
    }
  }
  // In the order of `Pattern`. OpenCV names a mosaic by its second row.
  constexpr std::array codes{cv::COLOR_BayerBG2RGB, cv::COLOR_BayerGB2RGB, cv::COLOR_BayerGR2RGB,
                             cv::COLOR_BayerRG2RGB, cv::COLOR_GRAY2RGB};
  if (channels == 3) return samples;
  cv::Mat3w colours;
  cv::cvtColor(samples, colours, codes.at(static_cast<std::size_t>(format.pattern)));
  return colours;
}

}  // namespace

ReadingPreview::ReadingPreview(const InputFile& file, const Reading& reading, bool enhanced) {
  constexpr int longest_side = 1024;
  const auto [width, height] = reading.format.size;
  const int step = divide_up(std::max(width, height), longest_side);
  const auto middle = [](int length, int most) {
    return preview_places(std::max(0, length - most) / 2 & ~1, std::min(length, most), 1);
  };
  const cv::Mat3w reduced = preview_colours(file, reading, preview_places(0, width, step),
                                            preview_places(0, height, step));
  const cv::Scalar mean = cv::mean(reduced) + cv::Scalar::all(1);
  const auto shown = [&](const cv::Mat3w& colours) {
    cv::Mat light;
    colours.convertTo(light, CV_32F, 1.0 / reading.format.white());
    if (enhanced) {
      cv::transform(light, light, cv::Matx33d::diag({mean[1] / mean[0], 1, mean[1] / mean[2]}));
      cv::sqrt(light, light);
    }
    light.convertTo(light, CV_8U, 255);
    cv::Mat4b rgba;
    cv::cvtColor(light, rgba, cv::COLOR_RGB2RGBA);
    return rgba;
  };
  whole = shown(reduced);
  centre = shown(preview_colours(file, reading, middle(width, longest_side / 2),
                                 middle(height, longest_side * 3 / 4)));
}

}  // namespace stereoscope
