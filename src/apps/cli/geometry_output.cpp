#include "apps/cli/geometry_output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/size.hpp"
#include "image/frame.hpp"

namespace stereoscope {
namespace {

template <std::size_t count>
Json rows_of_four(const std::optional<std::array<double, count>>& matrix) {
  Json rows;
  // Adding zero turns -0 into 0.
  for (std::size_t i = 0; matrix && i < count; ++i) rows[i / 4].push_back((*matrix)[i] + 0.0);
  return rows;
}

}  // namespace

Json describe_geometry(const StereoGeometry& geometry) {
  Json json{
      {"rectified", geometry.rectified},
      {"P1", rows_of_four(geometry.p1)},
      {"P2", rows_of_four(geometry.p2)},
      {"Q", rows_of_four(geometry.q)},
      {"metres_per_unit", geometry.metres_per_unit ? Json(*geometry.metres_per_unit) : Json()}};
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const auto& [x, y, size] = geometry.valid.at(eye);
    json["valid"][std::string(eye_name(eye))] =
        size.area() == 0 ? Json()
                         : Json{{"x", x}, {"y", y}, {"width", size.width}, {"height", size.height}};
  }
  return json;
}

Json summarise_geometry(const StereoGeometry& geometry) {
  Json json;
  if (const auto& p = geometry.p1) {
    json["focal_length_px"] = {rounded((*p)[0], 2), rounded((*p)[5], 2)};
    json["principal_point"] = {rounded((*p)[2], 2), rounded((*p)[6], 2)};
  }
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    const auto& [x, y, size] = geometry.valid.at(eye);
    if (size.area() > 0)
      json[fmt::format("valid_{}", eye_name(eye))] =
          fmt::format("{} at {},{}", to_string(size), x, y);
  }
  return json;
}

}  // namespace stereoscope
