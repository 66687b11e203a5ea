#pragma once

#include <functional>
#include <stop_token>

#include "capture/player.hpp"

namespace stereoscope {

/// Visits the first `limit` pairs (0 for all) in order, dropping none, while a thread reads ahead.
SourceCounters for_every_pair(PairReader& reader, FramePool& pool, std::uint64_t limit,
                              const std::stop_token& stop,
                              const std::function<void(const FramePair&)>& visit);

}  // namespace stereoscope
