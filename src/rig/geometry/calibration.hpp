#pragma once

#include <array>
#include <memory>
#include <optional>
#include <stereoscope/geometry.hpp>
#include <stereoscope/source_options.hpp>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "image/remap_table.hpp"

namespace stereoscope {

struct RectifiedRig;

/// A calibration that is for frames of another size. Each part is a whole sentence.
struct SizeMisfit {
  std::string cause;
  std::string remedy;
};

class SizeMisfitError : public Error {
 public:
  explicit SizeMisfitError(SizeMisfit what)
      : Error("{} {}", what.cause, what.remedy), misfit(std::move(what)) {}

  SizeMisfit misfit;
};

struct CalibrationFile {
  std::string name;
  std::string content;
};

/// The files of --calib or --maps, as a recording keeps them.
struct StoredCalibration {
  bool maps = false;
  std::vector<CalibrationFile> files;
};

/// The calibration that a source brings with it. Files that the options name take precedence.
struct SourceCalibration {
  std::string built_in;                             ///< As text.
  std::shared_ptr<const StoredCalibration> stored;  ///< Serves in place of `built_in`.

  [[nodiscard]] bool empty() const { return built_in.empty() && !stored; }
};

struct CameraReport {
  std::string name;
  std::string model;  ///< Empty for ready tables, which have no field of view either.
  std::size_t coefficients = 0;
  Size size;
  std::array<double, 2> field_of_view_deg{};  ///< Of the rectified view, across and down.
  double valid_share = 0;
  double focal_length = 0;  ///< The lens's fx, in calibrated pixels.
};

/// What was understood from the files.
struct CalibrationReport {
  std::string format;
  std::vector<std::string> keys;
  std::vector<CameraReport> cameras;
  std::optional<double> baseline;  ///< In the calibration's own unit.
  std::optional<double> unit;      ///< Metres in that unit, if the user or the format says.
  bool vertical = false;
  bool computed = false;           ///< The files gave no R and P.
  bool size_assumed = false;       ///< Neither the files nor the caller gave a size.
  bool already_rectified = false;  ///< So are the frames, and nothing is warped.
  std::vector<std::string> warnings;
  std::optional<SizeMisfit> likely_misfit;  ///< The files give no size, and seem to mean another.

  /// Logs the warning too.
  void warn(std::string warning);
};

struct Calibration {
  std::vector<RemapTable> tables;  ///< One an eye.
  CalibrationReport report;
  std::vector<std::string> files;           ///< Those that were read.
  std::shared_ptr<const RectifiedRig> rig;  ///< What the tables came from; null for ready ones.
  StereoGeometry stated_geometry;           ///< The P1, P2 and unit that came with ready tables.
};

}  // namespace stereoscope
