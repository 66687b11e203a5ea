#pragma once

#include "compute/backend.hpp"
#include "compute/depth/matcher.hpp"

namespace stereoscope {

std::unique_ptr<Backend> make_cuda_backend(WorkQueue* gl_queue);
/// These need one of that backend's queues.
std::unique_ptr<Engine> make_cuda_engine(const EngineSetup& setup, WorkQueue& queue);
std::unique_ptr<HistogramQueue> make_cuda_histogram_queue(WorkQueue& queue,
                                                          const std::optional<RawFormat>& uploaded);
std::unique_ptr<Matcher> make_cuda_matcher(const MatchSetup& setup, WorkQueue& queue);

}  // namespace stereoscope
