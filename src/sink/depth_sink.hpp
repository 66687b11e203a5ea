#pragma once

#include "sink/pair_sink.hpp"

namespace stereoscope {

/// What --write names, or else what this geometry allows. Throws if it names more than that.
std::vector<DepthFile> depth_files_for(const Options& options, const StereoGeometry& geometry,
                                       Size picture);

/// A folder of those files. Its pairs must have their disparities, in host memory.
std::unique_ptr<PairSink> open_depth_sink(const SinkSetup& setup);

}  // namespace stereoscope
