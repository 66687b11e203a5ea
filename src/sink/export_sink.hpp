#pragma once

#include <memory>
#include <vector>

#include "capture/input.hpp"

namespace stereoscope {

/// Where `export` puts its pictures.
class ExportSink : Immovable {
 public:
  /// One picture an eye.
  virtual void add(const FramePair& pair, std::vector<Image> eyes) = 0;
  /// Blocks until all is on disk.
  virtual void finish() = 0;
};

/// Both throw now if the output is taken.
std::unique_ptr<ExportSink> make_png_sink(const Input& input);
std::unique_ptr<ExportSink> make_video_sink(const Input& input, const StereoPipeline& pipeline);

}  // namespace stereoscope
