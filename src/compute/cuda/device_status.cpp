// Whether this build's kernels run on this machine, and if they do not, why.
#include <fmt/format.h>

#include <atomic>

#include "base/error.hpp"
#include "compute/cuda/device.hpp"
#include "compute/cuda/handles.hpp"
#include "compute/cuda/histogram_kernel.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope::cuda {
namespace {

std::string dotted(int cuda_version) {
  return fmt::format("{}.{}", cuda_version / 1000, cuda_version % 1000 / 10);
}

void explain(cudaError_t error, DeviceStatus& status) {
  clear_error();
  if (status.driver.empty())
    return status.reject("no NVIDIA driver is loaded",
                         "Install one on a machine with an NVIDIA GPU");
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorUnsupportedPtxVersion:
      return status.reject(fmt::format("the NVIDIA driver supports CUDA {} and this build needs {}",
                                       status.driver, dotted(CUDART_VERSION)),
                           "Update the driver");
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
      return status.reject(
          fmt::format("this build has no code that runs on {} (compute capability {})", status.name,
                      status.capability),
          "Build again on this machine, or set CMAKE_CUDA_ARCHITECTURES for its GPU");
    default:
      return status.reject(fmt::format("CUDA reports \"{}\"", cudaGetErrorString(error)),
                           "Check nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
}

/// Counts a black frame, and gives the launch's error. Throws if a step around it fails.
cudaError_t launch_trial() {
  const RawFormat format{{16, 16}, Pattern::mono};
  Histogram result{format};
  clear_error();
  const StreamHandle stream = make_stream();
  const DeviceMemory memory = allocate_device(sizeof result.counts + format.frame_bytes());
  check(cudaMemsetAsync(memory.get(), 0, sizeof result.counts + format.frame_bytes(), stream.get()),
        "clear a frame");
  const cudaError_t launched =
      launch_histogram({memory.get() + sizeof result.counts, format},
                       reinterpret_cast<ChannelCounts*>(memory.get()), stream.get());
  if (launched != cudaSuccess) return launched;
  check(cudaMemcpyAsync(result.counts.data(), memory.get(), sizeof result.counts,
                        cudaMemcpyDeviceToHost, stream.get()),
        "run a kernel");
  check(cudaStreamSynchronize(stream.get()), "run a kernel");
  return result.counts[0].bins[0] == format.size.area() ? cudaSuccess : cudaErrorLaunchFailure;
}

}  // namespace

DeviceStatus device_status() {
  DeviceStatus status;
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver > 0) status.driver = dotted(driver);
  int device = 0;
  cudaDeviceProp properties{};
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&properties, device);
  if (error == cudaSuccess) {
    status.name = static_cast<const char*>(properties.name);
    status.capability = fmt::format("{}.{}", properties.major, properties.minor);
    status.integrated = properties.integrated != 0;
  } else {
    explain(error, status);
  }
  return status;
}

DeviceStatus tried_device(bool has_gl_context) {
  // A trial's allocation waits for the whole GPU, so a device that has passed is not tried again.
  static std::atomic<int> passed = -1;
  DeviceStatus status = device_status();
  if (!status.problem.empty()) return status;
  try {
    if (has_gl_context && prefer_gpu_of_gl_context()) status = device_status();
    int device = 0;
    check(cudaGetDevice(&device), "find its GPU");
    const cudaError_t error = device == passed ? cudaSuccess : launch_trial();
    if (error == cudaSuccess) {
      passed = device;
    } else {
      explain(error, status);
    }
  } catch (const Error& failure) {
    // These messages have their remedy already.
    status.problem = failure.what();
    status.problem.pop_back();
    status.cause = status.problem;
  }
  return status;
}

}  // namespace stereoscope::cuda
