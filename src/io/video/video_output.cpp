#include "io/video/video_output.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stereoscope {

std::pair<int, int> rate_as_fraction(double fps) {
  const auto thousandths = static_cast<int>(std::clamp(std::round(fps * 1000), 1.0, 1e9));
  const double ntsc = std::round(fps * 1.001);
  if (ntsc >= 24 && ntsc <= 240 && std::abs(fps - ntsc / 1.001) < 0.001)
    return {static_cast<int>(ntsc) * 1000, 1001};
  const int common = std::gcd(thousandths, 1000);
  return {thousandths / common, 1000 / common};
}

}  // namespace stereoscope
