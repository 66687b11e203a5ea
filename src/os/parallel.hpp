#pragma once

#include <functional>

namespace stereoscope {

/// Calls `work` for each index below `count`, on the caller's thread and on helpers, `threads` in
/// all. `work` must not throw. For work that a frame waits for: OpenCV runs one parallel loop at a
/// time in a process, so one of its own would be left with one thread while rig health is measured.
void in_parallel(int count, int threads, const std::function<void(int)>& work);

}  // namespace stereoscope
