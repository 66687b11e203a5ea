#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "compute/cuda/device.hpp"
#include "os/system.hpp"

namespace stereoscope::bench {

std::vector<Row> measure_memory(const Options& options, const Workload& workload) {
  const std::uint64_t total = options.pairs > 0 ? options.pairs : 100'000;
  StereoPipeline pipeline(workload.setup(), {options.engine});
  const std::vector<FramePair> pairs = workload.load(pipeline.pool());
  Canvas canvas;
  std::vector<Row> rows;
  std::uint64_t done = 0;
  for (const std::uint64_t until : {total / 100, total / 10, total / 2, total}) {
    for (; done < until; ++done) canvas.show(pipeline, pairs[done % pairs.size()]);
    Row row{to_string(pipeline.mode()),
            workload.format().size,
            {{"pairs", static_cast<double>(done)}, {"host_mb", resident_megabytes()}}};
    if (const std::optional<std::size_t> used = cuda::device_bytes_in_use())
      row.figures.push_back({"device_mb", static_cast<double>(*used) / 1e6});
    rows.push_back(row);
  }
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    workload.check(rows.back().name, pipeline.read(eye), pipeline.current_pair()->eyes.at(eye), eye,
                   pipeline.mode().demosaic);
  }
  return rows;
}

}  // namespace stereoscope::bench
