// zlib, which libpng and OpenCV use, would take most of an export's time. See docs/performance.md.
#include "io/frames/png_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "base/big_endian.hpp"
#include "base/error.hpp"
#include "io/frames/picture_writer.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

/// Of the three neighbours, the one nearest to left + above - corner.
std::int16_t paeth_prediction(std::int16_t left, std::int16_t above, std::int16_t corner) {
  // In 16 bits, so that a vector holds more.
  const auto distance = [](int difference) {
    const auto narrow = static_cast<std::int16_t>(difference);
    return std::max(narrow, static_cast<std::int16_t>(-narrow));
  };
  const std::int16_t from_left = distance(above - corner);
  const std::int16_t from_above = distance(left - corner);
  const std::int16_t from_corner = distance(left + above - 2 * corner);
  const std::int16_t other = from_above <= from_corner ? above : corner;
  return from_left <= std::min(from_above, from_corner) ? left : other;
}

/// The rows as grey or RGB, each after a byte that names its filter.
void filter_rows(ImageView image, int channels, std::uint8_t* __restrict out) {
  constexpr std::uint8_t paeth = 4;
  const int width = image.format.size.width;
  const bool deep = image.format.depth == 16;
  const std::size_t step = (deep ? 2U : 1U) * static_cast<std::size_t>(channels);
  const std::size_t length = step * width;
  // OpenCV has no read-only matrix.
  auto* pixels = const_cast<std::uint8_t*>(image.pixels);  // NOLINT(*-const-cast)
  const cv::Mat rgba(image.format.size.height, width, deep ? CV_16UC4 : CV_8UC4, pixels);
  // A pixel of zeros lies before each row, and a row of them above the first.
  std::vector<std::uint8_t> row(step + length);
  std::vector<std::uint8_t> above(step + length);
  for (int y = 0; y < image.format.size.height; ++y, row.swap(above)) {
    cv::Mat samples(1, width, CV_MAKETYPE(rgba.depth(), channels), &row[step]);
    cv::cvtColor(rgba.row(y), samples, channels == 1 ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGBA2RGB);
    for (std::size_t i = step; deep && i < row.size(); i += 2) std::swap(row[i], row[i + 1]);
    const std::uint8_t* here = row.data();
    const std::uint8_t* upper = above.data();
    *out++ = paeth;
    for (std::size_t i = 0; i < length; ++i) {
      out[i] = static_cast<std::uint8_t>(here[i + step] -
                                         paeth_prediction(here[i], upper[i + step], upper[i]));
    }
    out += length;
  }
}

void append_chunk(std::string& png, std::string_view type, std::string_view content) {
  png += big_endian_bytes(content.size(), 4);
  const std::size_t start = png.size();
  png.append(type).append(content);
  png += big_endian_bytes(libdeflate_crc32(0, &png[start], png.size() - start), 4);
}

}  // namespace

std::string encode_png(ImageView image, const PictureStyle& style) {
  constexpr int fastest = 1;
  constexpr std::size_t longest_chunk = 1 << 20;
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
  if (!compressor) throw Error({ErrorKind::output}, "could not encode a PNG. Free some memory.");
  const int channels = style.grey ? 1 : 3;
  const Size size = image.format.size;
  const std::size_t length = image.format.bytes() / 4 * channels + size.height;
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), length);
  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would spend time on zeros
  const auto memory = std::make_unique_for_overwrite<char[]>(length + room);
  filter_rows(image, channels, reinterpret_cast<std::uint8_t*>(memory.get()));
  const std::string_view packed(
      &memory[length],
      libdeflate_zlib_compress(compressor.get(), memory.get(), length, &memory[length], room));

  std::string header = big_endian_bytes(size.width, 4) + big_endian_bytes(size.height, 4);
  const char colour_type = style.grey ? 0 : 2;
  header += {static_cast<char>(image.format.depth), colour_type, 0, 0, 0};
  std::string png = "\x89PNG\r\n\x1a\n";
  png.reserve(packed.size() + packed.size() / 1000 + 100);
  append_chunk(png, "IHDR", header);
  if (const std::string_view mode = stereo_mode_of(style.layout); !mode.empty())
    append_chunk(png, "tEXt", fmt::format("{}{}{}", stereo_mode_key, '\0', mode));
  for (std::size_t start = 0; start < packed.size(); start += longest_chunk)
    append_chunk(png, "IDAT", packed.substr(start, longest_chunk));
  append_chunk(png, "IEND", "");
  return png;
}

void write_png(const std::filesystem::path& path, ImageView image) {
  write_file(path, encode_png(image, {}));
}

}  // namespace stereoscope
