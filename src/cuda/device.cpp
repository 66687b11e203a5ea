#include "cuda/device.hpp"

#include <fmt/core.h>

#include "cuda/handles.hpp"

namespace stereoscope::cuda {
namespace {

std::string explain(cudaError_t error) {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver is loaded. Install one on a machine with an NVIDIA GPU";
  }
  if (error == cudaErrorInsufficientDriver) {
    return fmt::format(
        "the NVIDIA driver supports CUDA {} and this build needs {}. Update the driver",
        driver / 1000, CUDART_VERSION / 1000);
  }
  return fmt::format("CUDA reports \"{}\". Check nvidia-smi and CUDA_VISIBLE_DEVICES",
                     cudaGetErrorString(error));
}

}  // namespace

DeviceStatus device_status() {
  int device = 0;
  cudaDeviceProp properties{};
  cudaError_t error = cudaGetDevice(&device);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&properties, device);
  if (error == cudaSuccess) return {static_cast<const char*>(properties.name), {}};
  clear_error();
  return {{}, explain(error)};
}

std::optional<std::size_t> device_bytes_in_use() {
  std::size_t unused = 0;
  std::size_t total = 0;
  if (cudaMemGetInfo(&unused, &total) == cudaSuccess) return total - unused;
  clear_error();
  return std::nullopt;
}

}  // namespace stereoscope::cuda
