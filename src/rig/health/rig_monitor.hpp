#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rig/health/alignment.hpp"
#include "rig/health/pair_copy.hpp"
#include "rig/health/rig_setup.hpp"

namespace stereoscope::health {

/// One point of the scene.
struct MatchedPoint {
  std::array<std::array<float, 2>, max_eyes> at;  ///< x and y in each eye's rectified output.
  float difference_px;                            ///< Of rows, as in `Alignment`.
};

struct Measurement {
  std::size_t pair_index = 0;
  std::optional<Alignment> alignment;  ///< Nothing if it cannot tell.
  std::vector<MatchedPoint> marks;
  std::string why_no_alignment;  ///< A clause, as "the left eye shows a dark picture".
};

/// Measures single pairs of a rig with two eyes, and corrects its calibration. Every call blocks;
/// `LiveHealth` makes them on a thread of its own.
class RigMonitor : Immovable {
 public:
  explicit RigMonitor(RigSetup setup);
  ~RigMonitor() override;

  /// Why the rig's calibration cannot be corrected, with the remedy; empty if it can.
  static std::string why_not_correctable(const RigSetup& setup);

  Measurement measure(const PairCopy& pair, std::size_t index);

  struct Change {
    std::vector<RemapTable> tables;  ///< For each eye's upright frame.
    std::string summary;
  };
  // These throw, and change nothing, if they cannot be done.

  /// From the last measurement, on top of any earlier correction.
  Change correct();
  /// Back to the calibration as it was given.
  Change undo();
  /// Under the first free name in the folder, which it gives.
  [[nodiscard]] std::filesystem::path save(const std::filesystem::path& folder) const;

  /// The one in use; null for ready tables, or with no calibration.
  [[nodiscard]] std::shared_ptr<const RectifiedRig> rig() const;
  [[nodiscard]] bool corrected() const;
  /// Why the correction in use may hide a wrong calibration, with the remedy; or empty.
  [[nodiscard]] const std::string& doubt() const;

 private:
  struct State;

  std::vector<RemapTable> use(std::shared_ptr<const RectifiedRig> rig);
  void need_correction(std::string_view verb) const;

  std::unique_ptr<State> state_;
};

}  // namespace stereoscope::health
