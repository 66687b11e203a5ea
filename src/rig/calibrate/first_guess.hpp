#pragma once

#include "rig/calibrate/bundle_geometry.hpp"

// Where the bundle adjustment starts. It needs nothing but the corners.
namespace stereoscope::fit {

/// A view with all that was found in it, for `review` to judge.
struct Candidate {
  View view;
  std::array<double, max_eyes> blur{};
};

/// One eye, fitted alone, as the left eye of its bundle. The model is equidistant, which can stand
/// in for any lens, from a telephoto to a fisheye that sees behind itself.
struct LoneFit {
  Bundle bundle;
  double noise = 0;  ///< In the typical view.
};

/// Nothing if the corners fit no lens.
std::optional<LoneFit> fit_alone(const FitRequest& request, const std::vector<BoardView>& views,
                                 std::size_t eye, const std::stop_token& stop);

struct FirstGuess {
  Bundle bundle;  ///< With those views that seem sound.
  std::vector<Candidate> candidates;
  std::vector<std::size_t> renumbered;
  /// How far the eyes put the board apart in a good pair, as a share of its distance.
  double disagreement = 0;
};

/// Puts the eyes together, with the pose that most pairs agree on.
FirstGuess join_eyes(const FitRequest& request, const std::vector<BoardView>& views,
                     const std::vector<LoneFit>& eyes);

}  // namespace stereoscope::fit
