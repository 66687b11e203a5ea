// The options of `stereoscope calibrate`.
#pragma once

#include <filesystem>
#include <optional>
#include <stereoscope/option_types.hpp>

namespace stereoscope {

/// A pinhole's number is that of its distortion coefficients, in OpenCV's order.
enum class FitModel { pinhole4, pinhole5, pinhole8, equidistant, double_sphere };
constexpr Names<5> enum_names(FitModel /*tag*/) {
  return {"pinhole4", "pinhole5", "pinhole8", "equidistant", "double-sphere"};
}

enum class RigFormat { opencv, ros, kalibr };
constexpr Names<3> enum_names(RigFormat /*tag*/) { return {"opencv", "ros", "kalibr"}; }

struct CalibrateOptions {
  RigFormat format = RigFormat::opencv;
  std::optional<FitModel> model;  ///< Empty for the best that the format can hold.
  std::filesystem::path report;   ///< A picture of coverage and residuals.
};

}  // namespace stereoscope
