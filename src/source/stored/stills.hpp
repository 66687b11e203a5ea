#pragma once

#include <cstddef>

namespace stereoscope {

class Sequence;

/// Whether its files are separate photographs, and no film: each has one frame, and the first few
/// differ by more than a camera's pan explains. It reads those, `step` frames apart.
bool holds_unrelated_stills(Sequence& sequence, std::size_t step = 1);

}  // namespace stereoscope
