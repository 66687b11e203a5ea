#pragma once

#include <functional>
#include <opencv2/core/utility.hpp>

namespace stereoscope {

/// Keeps OpenCV from handing any of `work` to its own threads, whose priority is normal.
inline void on_this_thread_alone(const std::function<void()>& work) {
  // OpenCV runs one parallel loop at a time in a process, and any other on its caller's thread.
  cv::parallel_for_(cv::Range(0, 1), [&](const cv::Range& /*all*/) { work(); });
}

}  // namespace stereoscope
