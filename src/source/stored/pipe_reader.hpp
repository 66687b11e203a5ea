#pragma once

#include <stereoscope/options.hpp>

#include "source/pair_reader.hpp"

namespace stereoscope {

/// One or two pipes. Waits for their first frames. No frame is dropped: a slow reader holds up the
/// writer.
std::unique_ptr<PairReader> open_pipes(const Options& options);

}  // namespace stereoscope
