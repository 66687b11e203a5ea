#pragma once

#include <functional>
#include <stop_token>

#include "capture/frame_source.hpp"

namespace stereoscope {

/// Starts a source and visits its pairs in order, until it ends, changes shape or `stop` is
/// requested. The source is stopped when this returns or throws.
void for_every_pair(FrameSource& source, FramePool& pool, const std::stop_token& stop,
                    const std::function<void(const FramePair&)>& visit);

}  // namespace stereoscope
