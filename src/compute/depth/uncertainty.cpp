#include "compute/depth/matcher.hpp"

namespace stereoscope {

// Fitted to the 68th percentile of the errors at each confidence on Middlebury's scenes.
double disparity_uncertainty(std::uint8_t confidence) { return 0.06 + 26.0 / (confidence + 40); }

}  // namespace stereoscope
