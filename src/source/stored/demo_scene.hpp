#pragma once

#include <array>
#include <opencv2/core/matx.hpp>

// The demo's room and the balls that circle in it. Metres: x right, y down, z ahead. Colours are
// linear light.
namespace stereoscope::demo {

using Vec = cv::Vec3f;

struct Ray {
  Vec origin;
  Vec direction;  ///< Of length 1.
};

struct RoomPoint {
  Vec colour;
  Vec position;
};

/// A plain room has nothing that looks like a chessboard.
enum class Decor { chequered, plain };

/// What a ray meets in the room, which never changes.
RoomPoint trace_room(const Ray& ray, Decor decor);

struct Ball {
  Vec centre;
  float radius;
  Vec colour;

  /// How far outside the ball a ray passes; negative if it hits.
  [[nodiscard]] float miss_distance(const Ray& ray) const;
  /// The colour seen along a ray that hits or grazes it.
  [[nodiscard]] Vec shade(const Ray& ray) const;
  /// The share of light that it leaves a point of the room; 1 from `shadow_reach` on.
  [[nodiscard]] float light_left(const Vec& position) const;
  [[nodiscard]] Vec shadow_centre() const;
  [[nodiscard]] float shadow_reach() const { return 2.2F * radius; }
};

/// The balls, farthest first, at a share (0 to 1) of the loop. Nothing ever hides them.
std::array<Ball, 3> balls_at(float phase);

}  // namespace stereoscope::demo
