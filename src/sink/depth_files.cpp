#include "sink/depth_files.hpp"

#include <fmt/format.h>

#include <bit>
#include <limits>

#include "io/frames/picture_writer.hpp"

namespace stereoscope {

static_assert(std::endian::native == std::endian::little, "floats are written as they lie");

std::string encode_pfm(Size size, const float* disparity) {
  // The negative scale says little-endian. Rows go from the bottom up.
  std::string pfm = fmt::format("Pf\n{} {}\n-1.0\n", size.width, size.height);
  pfm.reserve(pfm.size() + sizeof(float) * size.area());
  for (int y = size.height; y-- > 0;) {
    pfm.append(reinterpret_cast<const char*>(disparity + Size{size.width, y}.area()),
               sizeof(float) * size.width);
  }
  return pfm;
}

DepthPng encode_depth_png(Size size, const float* disparity, const Reprojection& in_metres) {
  constexpr float most_millimetres = std::numeric_limits<std::uint16_t>::max();
  DepthPng png;
  std::vector<std::array<std::uint16_t, 4>> pixels;
  pixels.reserve(size.area());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float millimetres = std::round(1000 * in_metres.at(x, y, *disparity++).z);
      if (millimetres > most_millimetres) ++png.too_far;
      const auto grey =
          static_cast<std::uint16_t>(millimetres <= most_millimetres ? millimetres : 0);
      pixels.push_back({grey, grey, grey, 0});
    }
  }
  png.content = encode_png({{size, 16}, reinterpret_cast<const std::uint8_t*>(pixels.data())},
                           {.grey = true});
  return png;
}

std::string encode_ply(ImageView picture, const float* disparity, const Reprojection& in_metres) {
  constexpr std::size_t vertex_bytes = sizeof(ScenePoint) + 3;
  const Size size = picture.format.size;
  const std::size_t channel_bytes = picture.format.pixel_bytes() / 4;
  std::string ply;
  ply.reserve(vertex_bytes * size.area());
  const std::uint8_t* pixel = picture.pixels;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, pixel += picture.format.pixel_bytes()) {
      const ScenePoint point = in_metres.at(x, y, *disparity++);
      if (!point.known()) continue;
      ply.append(reinterpret_cast<const char*>(&point), sizeof point);
      // Each channel's last byte is its highest.
      for (const std::size_t channel : {1, 2, 3})
        ply += static_cast<char>(pixel[channel * channel_bytes - 1]);
    }
  }
  ply.insert(0, fmt::format("ply\nformat binary_little_endian 1.0\n"
                            "comment metres from the left camera: x right, y down, z ahead\n"
                            "element vertex {}\n"
                            "property float x\nproperty float y\nproperty float z\n"
                            "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                            "end_header\n",
                            ply.size() / vertex_bytes));
  return ply;
}

}  // namespace stereoscope
