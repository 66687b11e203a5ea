#pragma once

#include <stereoscope/geometry.hpp>

#include "apps/cli/output.hpp"

namespace stereoscope {

/// The value of the key "geometry". What is not known is null.
Json describe_geometry(const StereoGeometry& geometry);

/// The few figures that people read, for `to_outline`.
Json summarise_geometry(const StereoGeometry& geometry);

}  // namespace stereoscope
