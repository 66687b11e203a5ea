#include "app/input.hpp"

#include <algorithm>

#include "capture/demo.hpp"
#include "core/error.hpp"

namespace stereoscope {

std::unique_ptr<PairReader> open_source(const Options& options) {
  if (std::ranges::count(options.sources, "demo") == 0)
    return open_files(options.sources, options.files);
  const RawOptions& raw = options.files.raw;
  if (options.sources.size() > 1 || options.files.split || raw.size || raw.bits || raw.packing ||
      raw.pattern.value_or(Pattern::rggb) != Pattern::rggb) {
    throw UsageError(
        "the demo holds both eyes, in a format of its own. Give it alone; for a file of that name, "
        "write ./demo");
  }
  return open_demo();
}

std::optional<Calibration> calibration_for(const Options& options, const SourceInfo& source) {
  CalibrationOptions wanted = options.calibration;
  wanted.built_in = source.calibration;
  if (wanted.empty()) return std::nullopt;
  std::vector<Size> frames;
  for (const EyeInfo& eye : source.eyes)
    frames.push_back(options.orientation.at(frames.size()).upright_size(eye.format.size));
  return load_calibration(wanted, frames);
}

PipelineSetup pipeline_setup(const Options& options, const SourceInfo& source) {
  std::optional<Calibration> calibration = calibration_for(options, source);
  PipelineSetup setup{
      .buffer_bytes = source.buffer_bytes, .depth = options.depth, .histograms = options.histogram};
  for (std::size_t eye = 0; eye < source.eyes.size(); ++eye) {
    setup.eyes.push_back({source.eyes[eye].format, options.orientation.at(eye)});
    if (calibration) setup.eyes.back().table = std::move(calibration->tables.at(eye));
  }
  return setup;
}

}  // namespace stereoscope
