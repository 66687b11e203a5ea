#pragma once

#include <array>

#include "compute/cuda/stream.hpp"
#include "compute/target.hpp"

// The routes from CUDA to a texture, one for each interop mode.
namespace stereoscope {

struct PairStreams {
  cuda::DeviceClock clock;
  std::array<cuda::Stream, max_eyes> eyes{cuda::Stream(clock), cuda::Stream(clock)};
  /// Maps both eyes in one call, while their own streams upload.
  cuda::Stream interop{clock};
};

/// Device rows for each eye, for engines or routes that cannot write a texture directly.
class StagingRows {
 public:
  explicit StagingRows(const std::vector<ImageFormat>& formats);

  [[nodiscard]] Surface surface(std::size_t eye) const {
    return {SurfaceKind::device_rows, formats_.at(eye), rows_.at(eye).get()};
  }
  void copy_to(cudaArray_t array, std::size_t eye, const cuda::Stream& stream) const;

 private:
  std::vector<ImageFormat> formats_;
  std::vector<cuda::DeviceMemory> rows_;
};

std::unique_ptr<HostTarget> make_download_target(const TargetSetup& setup, PairStreams& streams,
                                                 FramePool::Allocator allocate);
/// The pixels stay in device rows.
std::unique_ptr<Target> make_device_target(const TargetSetup& setup, PairStreams& streams);
std::unique_ptr<Target> make_copy_target(const TargetSetup& setup, PairStreams& streams);
std::unique_ptr<Target> make_pbo_target(const TargetSetup& setup, PairStreams& streams);
/// The engine writes the textures themselves.
std::unique_ptr<Target> make_surface_target(const TargetSetup& setup, PairStreams& streams);
/// The engine writes rows, which are copied in under one map.
std::unique_ptr<Target> make_staged_surface_target(const TargetSetup& setup, PairStreams& streams);

}  // namespace stereoscope
