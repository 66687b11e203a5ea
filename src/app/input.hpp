#pragma once

#include <memory>
#include <optional>

#include "app/options.hpp"
#include "capture/frame_source.hpp"
#include "pipeline/stereo_pipeline.hpp"

namespace stereoscope {

/// The sources that the options name, opened for their command: files loop at their rate in the
/// window, and elsewhere give every pair once.
class Input {
 public:
  explicit Input(const Options& options);

  [[nodiscard]] FrameSource& source() const { return *source_; }

  /// From the options, or else the source's own; nothing if there is neither.
  [[nodiscard]] std::optional<Calibration> calibration() const;
  /// For host output, with no OpenGL.
  [[nodiscard]] PipelineSetup pipeline_setup(std::optional<Calibration> calibration) const;

 private:
  const Options& options_;
  std::unique_ptr<PairReader> reader_;
  std::unique_ptr<FrameSource> source_;
  EyeInfo first_shape_;  ///< Of the left eye, which --binning and --crop describe.
};

}  // namespace stereoscope
