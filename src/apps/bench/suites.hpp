#pragma once

#include "apps/bench/bench.hpp"
#include "apps/bench/workload.hpp"
#include "apps/viewer/window.hpp"

// Each needs a current OpenGL context.
namespace stereoscope::bench {

std::vector<Row> measure_latency(const Options& options, const Workload& workload);
std::vector<Row> measure_pacing(const Options& options, const Workload& workload, Window& window);
std::vector<Row> measure_histograms(const Options& options, const Workload& workload);
std::vector<Row> measure_memory(const Options& options, const Workload& workload);
std::vector<Row> measure_recording(const Options& options, const Workload& workload);
std::vector<Row> measure_health(const Options& options, const Workload& workload);
std::vector<Row> measure_video(const Options& options, Size eye);
std::vector<Row> measure_depth(const Options& options, Size size);

}  // namespace stereoscope::bench
