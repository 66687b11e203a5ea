#include "compute/depth/matcher.hpp"

namespace stereoscope {

// Fitted to the 68th percentile of the errors at each confidence on Middlebury's scenes.
double disparity_uncertainty(std::uint8_t confidence) { return 0.07 + 22.0 / (confidence + 10); }

}  // namespace stereoscope
