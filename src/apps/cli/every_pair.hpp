#pragma once

#include <functional>
#include <stop_token>

#include "source/frame_source.hpp"

namespace stereoscope {

/// Starts a source and visits its pairs in order. When it ends or `stop` is requested, calls
/// `conclude`, which must finish the command: the process may end while the source is being
/// stopped. Gives false instead if the source changed shape.
bool for_every_pair(FrameSource& source, FramePool& pool, const std::stop_token& stop,
                    const std::function<void(const FramePair&)>& visit,
                    const std::function<void()>& conclude);

}  // namespace stereoscope
