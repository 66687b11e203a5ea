#pragma once

#include <array>
#include <optional>
#include <stereoscope/option_types.hpp>

// The options that say how raw frames become pictures.
namespace stereoscope {

enum class EngineKind { cuda, opencv, gl, cpu };
constexpr Names<4> enum_names(EngineKind /*tag*/) { return {"cuda", "opencv", "gl", "cpu"}; }

/// How CUDA's pixels reach the texture.
enum class Interop { surface, copy, pbo, host, shared };
constexpr Names<5> enum_names(Interop /*tag*/) {
  return {"surface", "copy", "pbo", "host", "shared"};
}

enum class Demosaic { bilinear, malvar, directional, best };
constexpr Names<4> enum_names(Demosaic /*tag*/) {
  return {"bilinear", "malvar", "directional", "best"};
}

/// What the user asked for; an empty field means `auto`.
struct ModeRequest {
  std::optional<EngineKind> engine;
  std::optional<Interop> interop;
  Defaulted<Demosaic, Demosaic::malvar> demosaic;
  Defaulted<bool, true> rectify;
  bool mosaic = false;  ///< Shows each sample as one grey pixel, unrectified.

  bool operator==(const ModeRequest&) const = default;
};

/// Row by row; it multiplies the column (red, green, blue).
using ColourMatrix = std::array<double, 9>;
inline constexpr ColourMatrix identity_matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};

/// Red's gain, then blue's.
using WhiteBalance = std::array<double, 2>;
inline constexpr double least_gain = 1.0 / 16;
inline constexpr double most_gain = 16;

struct Gamma {
  static constexpr double least = 0.2;
  static constexpr double most = 5;

  double power = 1;  ///< Light is raised to its inverse, unless `srgb` is set.
  bool srgb = false;

  bool operator==(const Gamma&) const = default;
};

/// What the user asks of both eyes. What is empty is as the file says, or else neutral.
struct ColourSettings {
  std::optional<int> black;
  std::optional<int> white;
  std::optional<WhiteBalance> white_balance;
  bool auto_white_balance = false;
  std::optional<ColourMatrix> matrix;
  std::optional<Gamma> gamma;
  bool match_gain = false;  ///< Scales the right eye to the left's brightness.

  bool operator==(const ColourSettings&) const = default;
};

/// How the eyes are matched, where depth is wanted.
struct MatchOptions {
  std::optional<int> disparities;  ///< Searches from 0 to one less. Empty to follow the scene.
  bool fill = false;               ///< Doubtful pixels get a value too.

  bool operator==(const MatchOptions&) const = default;
};

}  // namespace stereoscope
