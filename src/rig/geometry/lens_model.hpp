#pragma once

#include "base/names.hpp"

namespace stereoscope {

enum class LensModel { pinhole, equidistant, omnidirectional, double_sphere, extended_unified };
constexpr Names<5> enum_names(LensModel /*tag*/) {
  return {"pinhole", "equidistant", "omnidirectional", "double-sphere", "extended-unified"};
}

}  // namespace stereoscope
