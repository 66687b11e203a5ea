#pragma once

#include "compute/backend.hpp"

namespace stereoscope {

/// Needs one of the CUDA backend's queues.
std::unique_ptr<Engine> make_opencv_engine(const EngineSetup& setup, WorkQueue& queue);

}  // namespace stereoscope
