#include "compute/cuda/driver.hpp"

#include <atomic>
#include <map>
#include <mutex>

#include "base/log.hpp"

namespace stereoscope::cuda {
namespace {

/// After a fault every later call repeats it; once is enough.
std::atomic<CUresult> reported = CUDA_SUCCESS;

const char* remedy_for(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY: return "Free some memory, or use smaller frames";
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return "Build again on this machine, or set CMAKE_CUDA_ARCHITECTURES for its GPU";
    default: return "Check the GPU with nvidia-smi, or try another --engine";
  }
}

/// Retained once and never released, as CUDA's runtime does.
struct Primaries {
  std::mutex mutex;
  std::map<int, CUcontext> of_device;
};

Primaries& primaries() {
  // Never destroyed: handles are still freed while the process ends.
  static auto* const all = new Primaries;  // NOLINT(*-owning-memory)
  return *all;
}

bool is_alive(CUcontext context) {
  unsigned version = 0;
  return context != nullptr && bare_driver().cuCtxGetApiVersion(context, &version) == CUDA_SUCCESS;
}

}  // namespace

int driver_version() {
  static const int version = [] {
    int found = 0;
    log::try_quietly([&] {
      const SharedLibrary library = SharedLibrary::cuda_driver();
      STEREOSCOPE_IMPORT(library, cuDriverGetVersion);  // NOLINT(readability-identifier-naming)
      if (cuDriverGetVersion(&found) != CUDA_SUCCESS) found = 0;
    });
    return found;
  }();
  return version;
}

// Machine code runs on any driver of the toolkit's major version.
bool driver_fits() { return driver_version() / 1000 >= CUDA_VERSION / 1000; }

Driver& bare_driver() {
  // NOLINTNEXTLINE(*-owning-memory): never destroyed, as `primaries`
  static auto* const functions = new Driver(SharedLibrary::cuda_driver());
  return *functions;
}

CUresult start_driver() { return bare_driver().cuInit(0); }

CUcontext primary_context(int device) {
  const std::scoped_lock lock(primaries().mutex);
  CUcontext& context = primaries().of_device[device];
  if (is_alive(context)) return context;
  CUcontext started = nullptr;
  check(bare_driver().cuDevicePrimaryCtxRetain(&started, device), "start on its GPU");
  return context = started;
}

void revive_context() {
  CUcontext current = nullptr;
  check(bare_driver().cuCtxGetCurrent(&current), "find its GPU");
  if (current == nullptr || is_alive(current)) return;
  int device = 0;
  {
    const std::scoped_lock lock(primaries().mutex);
    for (const auto& [number, context] : primaries().of_device) {
      if (context == current) device = number;
    }
  }
  check(bare_driver().cuCtxSetCurrent(primary_context(device)), "select its GPU");
}

const Driver& driver() {
  const Driver& functions = bare_driver();
  CUcontext context = nullptr;
  const CUresult asked = functions.cuCtxGetCurrent(&context);
  if (asked == CUDA_ERROR_NOT_INITIALIZED) check(start_driver(), "start");
  if (context == nullptr && asked != CUDA_ERROR_DEINITIALIZED)
    check(functions.cuCtxSetCurrent(primary_context(0)), "select its GPU");
  return functions;
}

const Driver& driver_for_cleanup() noexcept {
  log::try_quietly(driver);
  return bare_driver();
}

int attribute_of(int device, CUdevice_attribute which) {
  int value = 0;
  check(bare_driver().cuDeviceGetAttribute(&value, which, device), "describe its GPU");
  return value;
}

std::string text_of(CUresult result) {
  const char* text = nullptr;
  if (bare_driver().cuGetErrorString(result, &text) == CUDA_SUCCESS) return text;
  return fmt::format("error {}", static_cast<int>(result));
}

DriverError::DriverError(CUresult result, const char* doing)
    : Error({ErrorKind::device}, "CUDA could not {}: {}. {}.", doing, text_of(result),
            remedy_for(result)),
      result_(result) {}

void check(CUresult result, const char* doing) {
  if (result == CUDA_SUCCESS) return;
  reported = result;
  throw DriverError(result, doing);
}

void warn_on_failure(CUresult result, const char* doing) noexcept {
  if (result != CUDA_SUCCESS && reported.exchange(result) != result)
    log::warn("CUDA could not {}: {}", doing, text_of(result));
}

}  // namespace stereoscope::cuda
