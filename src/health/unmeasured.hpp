#pragma once

#include <cstddef>
#include <string>

#include "health/photometry.hpp"

namespace stereoscope::health {

/// Why a pair's rows could not be compared.
struct Unmeasured {
  std::string cause;   ///< A clause, as "the left eye is dark".
  std::string remedy;  ///< A sentence.
};

/// For a pair that gave no fit from this many refined matches.
Unmeasured explain_unmeasured(const StoredPictures& pictures, std::size_t matches);

}  // namespace stereoscope::health
