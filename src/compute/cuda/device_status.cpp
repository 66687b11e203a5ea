// Whether this build's kernels run on this machine, and if they do not, why.
#include <fmt/format.h>

#include <array>
#include <atomic>

#include "base/error.hpp"
#include "compute/cuda/copies.hpp"
#include "compute/cuda/device.hpp"
#include "compute/cuda/histogram_kernel.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope::cuda {
namespace {

std::string dotted(int cuda_version) {
  return fmt::format("{}.{}", cuda_version / 1000, cuda_version % 1000 / 10);
}

void reject_old_driver(DeviceStatus& status) {
  status.reject(fmt::format("the NVIDIA driver supports CUDA {} and this build needs {}",
                            status.driver, dotted(CUDA_VERSION)),
                "Update the driver");
}

/// False if the error is not about the driver or this build's code.
bool explain(CUresult error, DeviceStatus& status) {
  switch (error) {
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: reject_old_driver(status); return true;
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
      status.reject(fmt::format("this build has no code that runs on {} (compute capability {})",
                                status.name, status.capability),
                    "Build again on this machine, or set CMAKE_CUDA_ARCHITECTURES for its GPU");
      return true;
    default: return false;
  }
}

void describe_gpu(DeviceStatus& status) {
  check(start_driver(), "start");
  const int device = current_device().value_or(0);
  std::array<char, 256> name{};
  check(bare_driver().cuDeviceGetName(name.data(), name.size(), device), "describe its GPU");
  status.name = name.data();
  status.capability =
      fmt::format("{}.{}", attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                  attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  status.integrated = attribute_of(device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
}

/// Counts a black frame, or throws.
void run_trial() {
  const RawFormat format{{16, 16}, Pattern::mono};
  Histogram result{format};
  const StreamHandle stream = make_stream();
  const DeviceMemory memory = allocate_device(sizeof result.counts + format.frame_bytes());
  fill(memory.get(), 0, sizeof result.counts + format.frame_bytes(), stream.get(), "clear a frame");
  launch_histogram({memory.get() + sizeof result.counts, format},
                   reinterpret_cast<ChannelCounts*>(memory.get()), stream.get());
  download(result.counts.data(), memory.get(), sizeof result.counts, stream.get(), "run a kernel");
  check(driver().cuStreamSynchronize(stream.get()), "run a kernel");
  if (result.counts[0].bins[0] != format.size.area())
    throw DriverError(CUDA_ERROR_LAUNCH_FAILED, "run a kernel");
}

/// An Error's message has its remedy already.
void reject_for(const Error& failure, DeviceStatus& status) {
  status.problem = failure.what();
  status.problem.pop_back();
  status.cause = status.problem;
}

}  // namespace

DeviceStatus device_status() {
  DeviceStatus status;
  if (driver_version() == 0) {
    status.reject("no NVIDIA driver is loaded", "Install one on a machine with an NVIDIA GPU");
    return status;
  }
  status.driver = dotted(driver_version());
  if (!driver_fits()) {
    reject_old_driver(status);
    return status;
  }
  try {
    describe_gpu(status);
  } catch (const DriverError& failure) {
    status.reject(fmt::format("CUDA reports \"{}\"", text_of(failure.result())),
                  "Check nvidia-smi and CUDA_VISIBLE_DEVICES");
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
    revive_context();
    const int device = current_device().value_or(0);
    if (device != passed) run_trial();
    passed = device;
    // So that `revive_context` knows its GPU, even if a client started it.
    primary_context(device);
  } catch (const DriverError& failure) {
    if (!explain(failure.result(), status)) reject_for(failure, status);
  } catch (const Error& failure) {
    reject_for(failure, status);
  }
  return status;
}

}  // namespace stereoscope::cuda
