#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rig/health/alignment.hpp"
#include "rig/health/delivery.hpp"
#include "rig/health/finding.hpp"
#include "rig/health/format_findings.hpp"
#include "rig/health/pair_copy.hpp"
#include "rig/health/rig_setup.hpp"

namespace stereoscope::health {

class MotionLog;
struct StereoView;

/// `inconclusive` is for a stereo pair with no finding whose vertical error could not be measured.
enum class Verdict { passed, findings, inconclusive };
constexpr Names<3> enum_names(Verdict /*tag*/) { return {"passed", "findings", "inconclusive"}; }

/// What a calibration makes of a board.
struct BoardMeasure {
  std::size_t pairs = 0;
  std::size_t points = 0;
  double row_error_px = 0;  ///< A root mean square, in pixels of the frames.
  /// How much too large the board comes out. Nothing unless the baseline and its unit are known.
  std::optional<double> scale_error_percent;
};

struct Report {
  bool stereo = true;
  std::size_t pairs = 0;
  std::optional<Alignment> alignment;  ///< Nothing if it cannot tell.
  std::string why_no_alignment;
  std::string how_to_measure;      ///< The remedy for that, unless a finding gives it.
  Findings findings;               ///< At most one a code, in the codes' order.
  std::vector<std::string> notes;  ///< What could not be judged.
  std::optional<BoardMeasure> board;

  [[nodiscard]] Verdict verdict() const {
    if (!findings.empty()) return Verdict::findings;
    return stereo && !alignment && !board ? Verdict::inconclusive : Verdict::passed;
  }
};

/// Watches a run of pairs, and then says what is wrong with the rig.
class RigCheck : Immovable {
 public:
  /// `misfit` is why a calibration that was given could not be used.
  RigCheck(RigSetup setup, FormatSource format_source, std::optional<SizeMisfit> misfit = {});
  ~RigCheck() override;

  /// Quick enough for a camera's rate, and holds no buffer.
  void add(const FramePair& pair);
  [[nodiscard]] std::size_t pairs() const { return pairs_; }

  /// Does the slow work, on a few pairs spread over the run. Needs at least one.
  [[nodiscard]] Report conclude(const Delivery& delivery) const;

 private:
  [[nodiscard]] Findings format_findings() const;
  void judge_pictures(Report& report) const;
  void judge_pairing(Report& report) const;

  std::size_t eyes_;
  FormatSource format_source_;
  std::optional<SizeMisfit> misfit_;
  std::unique_ptr<StereoView> view_;  ///< Null for a lone camera, as is the next.
  std::unique_ptr<MotionLog> motion_;
  std::vector<PairCopy> kept_;
  std::size_t keep_every_ = 1;
  std::size_t pairs_ = 0;
};

}  // namespace stereoscope::health
