#include "sink/depth_sink.hpp"

#include <algorithm>
#include <atomic>

#include "base/log.hpp"
#include "compute/pipeline/depth_stage.hpp"
#include "sink/depth_files.hpp"
#include "sink/pair_folder.hpp"

namespace stereoscope {
namespace {

constexpr NumberedFile numbered(DepthFile file) {
  constexpr Names<count_of<DepthFile>> extensions{"pfm", "png", "ply"};
  return {name_of(file), extensions.at(static_cast<std::size_t>(file))};
}

class DepthSink final : public PairSink {
 public:
  explicit DepthSink(const SinkSetup& setup)
      : options_(setup.options),
        folder_(setup, {numbered(DepthFile::disparity), numbered(DepthFile::depth),
                        numbered(DepthFile::cloud)}) {}

  void add(const StereoPair& pair) override {
    const std::vector<DepthFile> files = depth_files_for(options_, pair.geometry, pair.left.size);
    folder_.add_times(pair);
    for (const DepthFile file : files)
      folder_.write(numbered(file), pair.index, [this, file, pair] { return encode(file, pair); });
  }

  void finish() override {
    folder_.finish();
    if (too_far_ == 0) return;
    log::warn(
        "{} pixels lie beyond 65.535 m, which a depth PNG cannot hold, and are 0 there. The "
        "disparity and the cloud keep them.",
        too_far_.load());
  }

 private:
  std::string encode(DepthFile file, const StereoPair& pair) {
    const float* disparity = pair.depth.disparity;
    const StereoGeometry& geometry = pair.geometry;
    if (file == DepthFile::disparity) return encode_pfm(pair.left.size, disparity);
    const Reprojection in_metres(geometry.q.value(), geometry.metres_per_unit.value());
    if (file == DepthFile::cloud) return encode_ply(view_of(pair.left), disparity, in_metres);
    DepthPng png = encode_depth_png(pair.left.size, disparity, in_metres);
    too_far_ += png.too_far;
    return std::move(png.content);
  }

  const Options& options_;
  std::atomic<std::size_t> too_far_ = 0;
  PairFolder folder_;  ///< Last, as its threads use the rest.
};

}  // namespace

std::vector<DepthFile> depth_files_for(const Options& options, const StereoGeometry& geometry,
                                       Size picture) {
  if (options.write.empty()) {
    if (geometry.q && geometry.metres_per_unit) return {DepthFile::disparity, DepthFile::depth};
    return {DepthFile::disparity};
  }
  if (options.write != std::vector{DepthFile::disparity})
    check_depth(DepthOutput::metres, geometry, {picture, picture});
  return options.write;
}

std::unique_ptr<PairSink> open_depth_sink(const SinkSetup& setup) {
  return std::make_unique<DepthSink>(setup);
}

}  // namespace stereoscope
