#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stereoscope/option_types.hpp>
#include <stereoscope/size.hpp>
#include <string>
#include <vector>

// The options that describe the frames, the cameras and their calibration.
namespace stereoscope {

/// The stored frame's top-left 2x2, or `rgb` for three samples a pixel.
enum class Pattern { rggb, grbg, gbrg, bggr, mono, rgb };
constexpr Names<6> enum_names(Pattern /*tag*/) {
  return {"rggb", "grbg", "gbrg", "bggr", "mono", "rgb"};
}

/// How samples of more than 8 bits lie in memory. See docs/formats.md.
enum class Packing { none, msb, big_endian, pfnc, gige, mipi };
constexpr Names<6> enum_names(Packing /*tag*/) {
  return {"none", "msb", "big-endian", "pfnc", "gige", "mipi"};
}

/// What is known of the stored frames apart from the files' content.
struct RawOptions {
  std::optional<Size> size;
  std::optional<Pattern> pattern;
  std::optional<int> bits;
  std::optional<Packing> packing;
  std::size_t stride = 0;    ///< 0 for rows without padding.
  std::uint64_t offset = 0;  ///< Bytes before the first frame.
};

/// How one source holds both eyes. The left comes first.
enum class Split { side_by_side, top_bottom, alternate, columns };
constexpr Names<4> enum_names(Split /*tag*/) {
  return {"side-by-side", "top-bottom", "alternate", "columns"};
}

struct FileOptions {
  RawOptions raw;
  /// The right eye's own top-left 2x2, where it does not follow from `raw.pattern`.
  std::optional<Pattern> right_pattern;
  std::optional<Split> split;
};

enum class Flip { none, horizontal, vertical, both };
constexpr Names<4> enum_names(Flip /*tag*/) { return {"none", "horizontal", "vertical", "both"}; }

/// Clockwise.
enum class Rotation { none, quarter, half, three_quarters };
constexpr Names<4> enum_names(Rotation /*tag*/) { return {"0", "90", "180", "270"}; }

/// What makes a stored frame upright: first the flip, then the rotation.
struct Orientation {
  Defaulted<Flip, Flip::none> flip;
  Defaulted<Rotation, Rotation::none> rotation;
};

enum class Trigger { free, software, line };
constexpr Names<3> enum_names(Trigger /*tag*/) { return {"free", "software", "line"}; }

/// On the sensor.
using Region = Rectangle;

/// A GenICam feature or a V4L2 control.
struct Feature {
  std::string name;
  std::string value;

  bool operator==(const Feature&) const = default;
};

/// What to ask of a camera. What is empty stays as the camera has it.
struct CameraSettings {
  std::optional<double> exposure_us;
  std::optional<double> gain;
  std::optional<double> fps;
  std::optional<Size> size;
  std::optional<Region> region;
  std::string pixel_format;
  std::optional<Trigger> trigger;
  std::vector<Feature> features;  ///< Set last, in order.
  /// Where the right eye's differ from the left's above.
  std::optional<double> right_exposure_us;
  std::optional<double> right_gain;
  /// Stereoscope sets the exposure from the frames, the same in both eyes.
  bool auto_exposure = false;

  bool operator==(const CameraSettings&) const = default;
};

enum class PairBy { time, id };
constexpr Names<2> enum_names(PairBy /*tag*/) { return {"time", "id"}; }

struct PairingOptions {
  Defaulted<PairBy, PairBy::time> by;
  /// Never more than half a period, which is the default.
  std::optional<std::chrono::nanoseconds> tolerance;
};

enum class LensModel { pinhole, equidistant, omnidirectional, double_sphere, extended_unified };
constexpr Names<5> enum_names(LensModel /*tag*/) {
  return {"pinhole", "equidistant", "omnidirectional", "double-sphere", "extended-unified"};
}

/// Where the frames lie on the sensor that was calibrated.
struct SensorWindow {
  /// Calibrated pixels to a frame's, across and down.
  std::optional<std::array<double, 2>> binning;
  std::optional<std::array<int, 2>> crop;  ///< The frame's corner, in calibrated pixels.
};

struct CalibrationOptions {
  std::vector<std::filesystem::path> calib;
  std::vector<std::filesystem::path> maps;
  Defaulted<double, 0> alpha;
  std::optional<LensModel> lens_model;
  std::optional<std::array<int, 2>> cameras;
  SensorWindow window;
  std::optional<double> unit;  ///< Metres in one unit of the baseline, as the user says.
  /// Which key of a home-made file holds what, as "K1=cam_a,K2=cam_b". See docs/calibration.md.
  std::optional<std::string> keys;

  /// Whether it names no file.
  [[nodiscard]] bool empty() const { return calib.empty() && maps.empty(); }
};

}  // namespace stereoscope
