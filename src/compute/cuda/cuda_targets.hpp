#pragma once

#include <array>

#include "compute/backend.hpp"
#include "compute/cuda/stream.hpp"
#include "compute/gl/texture_target.hpp"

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
  StagingRows(const TargetSetup& setup, PairStreams& streams);

  [[nodiscard]] Surface surface(std::size_t eye) const {
    return {SurfaceKind::device_rows, setup_.formats.at(eye), rows_.at(eye).get()};
  }
  /// These queue a copy on the eye's stream, and time it.
  void copy_to(CUarray array, std::size_t eye) const;
  void download(std::uint8_t* host, std::size_t eye) const;

 private:
  TargetSetup setup_;
  PairStreams& streams_;
  std::vector<cuda::DeviceMemory> rows_;
};

/// For host and device output, and the `copy` and `host` interop modes.
std::unique_ptr<Target> make_staged_target(const Mode& mode, Destination destination,
                                           const TargetSetup& setup,
                                           const std::shared_ptr<PairStreams>& streams);
/// For the `surface` and `pbo` interop modes.
std::unique_ptr<Target> make_one_map_target(const Mode& mode, const TargetSetup& setup,
                                            PairStreams& streams);
/// For the `shared` interop mode.
std::unique_ptr<Target> make_imported_target(const Mode& mode, const TargetSetup& setup,
                                             PairStreams& streams);

std::unique_ptr<DepthDevice> make_cuda_depth_device(std::shared_ptr<PairStreams> streams);

}  // namespace stereoscope
