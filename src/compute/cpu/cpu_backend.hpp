#pragma once

#include "compute/backend.hpp"

namespace stereoscope {

std::unique_ptr<Backend> make_cpu_backend(WorkQueue* gl_queue);
std::unique_ptr<Engine> make_cpu_engine(const EngineSetup& setup, WorkQueue& queue);

}  // namespace stereoscope
