#pragma once

#include <cstddef>
#include <string>

#include "rig/health/photometry.hpp"

namespace stereoscope::health {

/// Why a pair's rows could not be compared.
struct MeasureFailure {
  std::string cause;   ///< A clause, as "the left eye is dark".
  std::string remedy;  ///< A sentence.
};

/// Whether one frame was given as both eyes.
bool are_copies(const StoredPictures& pictures);
inline constexpr std::string_view copies_cause =
    "the eyes are copies, whose noise matches as well as any texture";

/// For a pair that gave no fit from this many refined matches.
MeasureFailure explain_failure(const StoredPictures& pictures, std::size_t matches);

}  // namespace stereoscope::health
