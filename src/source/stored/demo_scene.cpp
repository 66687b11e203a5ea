#include "source/stored/demo_scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stereoscope::demo {
namespace {

struct Box {
  std::array<float, 3> low;
  std::array<float, 3> high;
  std::array<float, 3> colour;
};

constexpr float floor_y = 1.05F;
constexpr Box room{{-3.1F, -1.9F, -2}, {3.1F, floor_y, 6.4F}, {}};
constexpr std::array<Box, 8> furniture{{
    {{-2.5F, -1.9F, 3.6F}, {-2.2F, floor_y, 3.9F}, {0.8F, 0.78F, 0.72F}},
    {{2.2F, -1.9F, 3.6F}, {2.5F, floor_y, 3.9F}, {0.8F, 0.78F, 0.72F}},
    {{-3.1F, -1.9F, 3.6F}, {3.1F, -1.62F, 3.9F}, {0.8F, 0.78F, 0.72F}},
    {{-2.3F, 0.35F, 4.7F}, {-1.5F, floor_y, 5.5F}, {0.85F, 0.32F, 0.06F}},
    {{-2.15F, -0.1F, 4.85F}, {-1.7F, 0.35F, 5.3F}, {0.9F, 0.66F, 0.1F}},
    {{1.45F, 0.1F, 4.9F}, {2.1F, floor_y, 5.55F}, {0.04F, 0.42F, 0.46F}},
    {{1.55F, 0.62F, 2.3F}, {2.05F, floor_y, 2.8F}, {0.3F, 0.2F, 0.62F}},
    {{-2.0F, 0.75F, 2.1F}, {-1.45F, floor_y, 2.65F}, {0.12F, 0.36F, 0.72F}},
}};
constexpr std::array<float, 3> lamp{0.4F, -1.55F, 1.6F};

Vec to_vec(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }
Vec unit(const Vec& v) { return v * (1 / std::sqrt(v.dot(v))); }
float fraction(float value) { return value - std::floor(value); }
int cell(float value) { return static_cast<int>(std::floor(value)); }
bool on_line(float value, float spacing, float width) {
  return fraction(value / spacing + 0.5F * width / spacing) < width / spacing;
}

float smoothstep(float low, float high, float value) {
  const float t = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// From 0 to 1, the same for the same cell.
float noise(int x, int y) {
  auto hash = static_cast<unsigned>(x) * 374761393U + static_cast<unsigned>(y) * 668265263U;
  hash = (hash ^ (hash >> 13)) * 1274126177U;
  return static_cast<float>((hash >> 16) & 0xFFU) / 255;
}

/// A fine mottle that never repeats, so that a stereo matcher has something to hold everywhere. It
/// grows with the distance, to be about three pixels wide on every surface.
float grain(const Vec& p) {
  const float cells = 210 / std::max(p[2], 1.0F);
  return 0.84F + 0.32F * noise(cell(p[0] * cells), cell(p[1] * cells));
}

/// Where a ray enters and leaves a box, and through faces across which axes.
struct BoxIntersection {
  float enter = -1e9F;
  float leave = 1e9F;
  int enter_axis = 0;
  int leave_axis = 0;

  BoxIntersection(const Box& box, const Vec& origin, const Vec& inverse_direction) {
    for (int axis = 0; axis < 3; ++axis) {
      const float a = (box.low[axis] - origin[axis]) * inverse_direction[axis];
      const float b = (box.high[axis] - origin[axis]) * inverse_direction[axis];
      if (std::min(a, b) > enter) enter_axis = axis;
      if (std::max(a, b) < leave) leave_axis = axis;
      enter = std::max(enter, std::min(a, b));
      leave = std::min(leave, std::max(a, b));
    }
  }
  [[nodiscard]] bool hits_before(float distance) const {
    return enter < leave && enter > 0 && enter < distance;
  }
};

Vec inverse(const Vec& v) {
  const auto safe = [](float value) { return 1 / (value == 0 ? 1e-9F : value); };
  return {safe(v[0]), safe(v[1]), safe(v[2])};
}

Vec hue(float turn) {
  const auto wave = [&](float shift) {
    return smoothstep(0.15F, 0.4F, std::abs(fraction(turn + shift) - 0.5F));
  };
  return Vec(wave(0), wave(2.0F / 3), wave(1.0F / 3)) * 0.85F + Vec::all(0.03F);
}

/// A chessboard with 9x6 inner corners, above a strip of colours that starts at red.
Vec back_wall(const Vec& p) {
  const float x = p[0];
  const float y = p[1];
  constexpr float square = 0.22F;
  const float u = x / square + 5;
  const float v = (y + 1.35F) / square;
  if (u > 0 && u < 10 && v > 0 && v < 7)
    return Vec::all((cell(u) + cell(v)) % 2 == 0 ? 0.02F : 0.95F);
  if (u > -0.7F && u < 10.7F && v > -0.7F && v < 7.7F) return Vec::all(0.95F);
  if (u > -1 && u < 11 && v > 8.3F && v < 9.5F && fraction(u) > 0.1F)
    return hue(static_cast<float>(cell(u + 1)) / 12);
  // Planks of one width would match their neighbours.
  const float along = x + 0.05F * std::sin(6.1F * x) + 0.03F * std::sin(10.7F * x + 1);
  const float slat =
      on_line(along, 0.2F, 0.035F) ? 0.5F : 0.8F + 0.4F * noise(cell(along / 0.2F), 7);
  return Vec(0.36F, 0.19F, 0.08F) * (slat * grain(p));
}

/// Bricks of unequal shade, which give feature matchers something to hold.
Vec side_wall(float z, float y) {
  constexpr float course = 0.22F;
  const int row = cell(y / course);
  const float along = z + 0.3F * static_cast<float>(row & 1);
  if (on_line(y, course, 0.014F) || on_line(along, 0.6F, 0.02F)) return {0.5F, 0.52F, 0.55F};
  return Vec(0.13F, 0.19F, 0.28F) * (0.7F + 0.8F * noise(cell(along / 0.6F), row));
}

Vec room_surface(const Vec& p, int axis, Decor decor) {
  if (axis == 2) return side_wall(p[0], p[1]);
  if (decor == Decor::plain && axis == 1 && p[1] > 0) return {0.4F, 0.3F, 0.2F};
  if (axis == 0) return side_wall(p[2], p[1]);
  if (p[1] < 0)
    return on_line(p[0] + 0.7F, 1.4F, 0.09F) ? Vec(9, 8.6F, 7.6F) : Vec(0.3F, 0.32F, 0.36F);
  constexpr float tile = 0.5F;
  const int column = cell(p[0] / tile);
  const int row = cell(p[2] / tile);
  const Vec base = ((column + row) & 1) == 0 ? Vec(0.78F, 0.75F, 0.68F) : Vec(0.16F, 0.18F, 0.22F);
  return base * (0.9F + 0.2F * noise(column, row));
}

/// `furnishing` is null for the room itself.
Vec surface_colour(const Vec& p, int axis, const Box* furnishing, Decor decor) {
  const bool chequered = decor == Decor::chequered;
  if (chequered && furnishing == nullptr && axis == 2) return back_wall(p);
  const Vec colour =
      furnishing != nullptr ? to_vec(furnishing->colour) : room_surface(p, axis, decor);
  return chequered ? colour * grain(p) : colour;
}

/// Corners get less of the scattered light.
float openness(const Vec& p, int axis) {
  float open = 1;
  for (int other = 0; other < 3; ++other) {
    if (other == axis) continue;
    const float gap = std::min(p[other] - room.low[other], room.high[other] - p[other]);
    open *= 0.5F + 0.5F * smoothstep(-0.2F, 0.7F, gap);
  }
  return open;
}

float lamp_light(const Vec& position, const Vec& normal, bool with_shadows) {
  const Vec to_lamp = to_vec(lamp) - position;
  const float distance = std::sqrt(to_lamp.dot(to_lamp));
  const float facing = normal.dot(to_lamp) / distance;
  if (facing <= 0) return 0;
  const Vec inverse_direction = inverse(to_lamp);
  const Vec start = position + normal * 1e-3F;
  const auto blocks = [&](const Box& box) {
    return BoxIntersection(box, start, inverse_direction).hits_before(1);
  };
  if (with_shadows && std::ranges::any_of(furniture, blocks)) return 0;
  return 0.95F * facing / (1 + 0.035F * distance * distance);
}

RoomPoint trace(const Ray& ray, bool with_shadows, Decor decor = Decor::chequered) {
  const Vec inverse_direction = inverse(ray.direction);
  const BoxIntersection walls(room, ray.origin, inverse_direction);
  float distance = walls.leave;
  int axis = walls.leave_axis;
  const Box* hit = nullptr;
  for (const Box& box : furniture) {
    const BoxIntersection crossing(box, ray.origin, inverse_direction);
    if (!crossing.hits_before(distance)) continue;
    distance = crossing.enter;
    axis = crossing.enter_axis;
    hit = &box;
  }
  const Vec position = ray.origin + ray.direction * distance;
  Vec normal;
  normal[axis] = ray.direction[axis] > 0 ? -1 : 1;
  const Vec surface = surface_colour(position, axis, hit, decor);
  const float light = 0.36F * openness(position, axis) + lamp_light(position, normal, with_shadows);
  return {surface * light, position};
}

}  // namespace

RoomPoint trace_room(const Ray& ray, Decor decor) { return trace(ray, true, decor); }

float Ball::miss_distance(const Ray& ray) const {
  const Vec to_centre = centre - ray.origin;
  const float along = to_centre.dot(ray.direction);
  return std::sqrt(std::max(0.0F, to_centre.dot(to_centre) - along * along)) - radius;
}

Vec Ball::shade(const Ray& ray) const {
  const float aside = miss_distance(ray) + radius;
  const float depth = std::sqrt(std::max(0.0F, radius * radius - aside * aside));
  const Vec position =
      ray.origin + ray.direction * ((centre - ray.origin).dot(ray.direction) - depth);
  const Vec normal = unit(position - centre);
  const float facing = -normal.dot(ray.direction);
  const Vec mirrored = ray.direction + normal * (2 * facing);
  // Fading towards the rim keeps the squeezed reflection there from sparkling.
  const float gloss = 0.13F * smoothstep(0.1F, 0.6F, facing);
  const float glint = smoothstep(0.975F, 0.998F, mirrored.dot(unit(to_vec(lamp) - position)));
  const float light = 0.3F - 0.12F * normal[1] + lamp_light(position, normal, false);
  return colour * light + trace({position, mirrored}, false).colour * gloss + Vec::all(glint);
}

Vec Ball::shadow_centre() const {
  const Vec from_lamp = centre - to_vec(lamp);
  return to_vec(lamp) + from_lamp * ((floor_y - lamp[1]) / from_lamp[1]);
}

float Ball::light_left(const Vec& position) const {
  const Vec offset = position - shadow_centre();
  return 0.42F + 0.58F * smoothstep(0.5F * radius, shadow_reach(), std::sqrt(offset.dot(offset)));
}

std::array<Ball, 3> balls_at(float phase) {
  constexpr float turn = 2 * std::numbers::pi_v<float>;
  constexpr float radius = 0.24F;
  std::array<Ball, 3> balls{{{{}, radius, {0.9F, 0.04F, 0.04F}},
                             {{}, radius, {0.05F, 0.7F, 0.12F}},
                             {{}, radius, {0.05F, 0.2F, 0.95F}}}};
  float angle = turn * phase;
  for (Ball& ball : balls) {
    const float height = 0.3F * std::abs(std::sin(3.5F * angle));
    ball.centre = {0.95F * std::cos(angle), floor_y - radius - height, 3 + 0.8F * std::sin(angle)};
    angle += turn / 3;
  }
  std::ranges::sort(balls, std::greater{},
                    [](const Ball& ball) { return ball.centre.dot(ball.centre); });
  return balls;
}

}  // namespace stereoscope::demo
