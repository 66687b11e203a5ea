#pragma once

#include "rig/calibrate/first_guess.hpp"

namespace stereoscope::fit {

/// The views that the next adjustment should have.
struct Review {
  std::vector<View> views;
  std::vector<DroppedView> dropped;
  double correlation = 0;
  double noise = 0;   ///< Of the typical view, in the noisier eye, with each eye placed alone.
  double strain = 0;  ///< What one pose for both eyes adds to that, in the typical pair.
};

/// Judges every view anew by the bundle's lenses: drops wild corners and bad views, weighs the rest
/// by their noise, and makes two views of a pair whose eyes saw the board in different places.
Review review(const Bundle& bundle, const std::vector<Candidate>& candidates);

}  // namespace stereoscope::fit
