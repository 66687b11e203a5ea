#include "compute/cuda/handles.hpp"

#include "base/error.hpp"
#include "base/log.hpp"

namespace stereoscope::cuda {
namespace {

/// After a fault every later call repeats it; once is enough.
std::atomic<cudaError_t> reported = cudaSuccess;

const char* remedy_for(cudaError_t error) {
  switch (error) {
    case cudaErrorMemoryAllocation: return "Free some memory, or use smaller frames";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "Build again on this machine, or set CMAKE_CUDA_ARCHITECTURES for its GPU";
    default: return "Check the GPU with nvidia-smi, or try another --engine";
  }
}

Event make_event_with(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "create an event");
  return Event(event);
}

class PinnedFrameMemory final : public FrameMemory {
 public:
  explicit PinnedFrameMemory(std::size_t bytes) : memory_(allocate_pinned(bytes)) {}
  std::uint8_t* data() override { return memory_.get(); }

 private:
  PinnedMemory memory_;
};

}  // namespace

void clear_error() noexcept { static_cast<void>(cudaGetLastError()); }

void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  clear_error();
  reported = result;
  throw Error({ErrorKind::device}, "CUDA could not {}: {}. {}.", doing, cudaGetErrorString(result),
              remedy_for(result));
}

void warn_on_failure(cudaError_t result, const char* doing) noexcept {
  if (result == cudaSuccess) return;
  clear_error();
  if (reported.exchange(result) != result) {
    log::warn("CUDA could not {}: {}", doing, cudaGetErrorString(result));
  }
}

void* driver_function(const char* name, [[maybe_unused]] unsigned version) {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t found =
      cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault);
#else
  const cudaError_t found = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
  if (found == cudaSuccess) return function;
  clear_error();
  return nullptr;
}

void destroy_event(cudaEvent_t event) noexcept {
  warn_on_failure(cudaEventDestroy(event), "destroy an event");
}

void destroy_stream(cudaStream_t stream) noexcept {
  warn_on_failure(cudaStreamDestroy(stream), "destroy a stream");
}

void free_device(std::uint8_t* memory) noexcept {
  warn_on_failure(cudaFree(memory), "free device memory");
}

void free_pinned(std::uint8_t* memory) noexcept {
  warn_on_failure(cudaFreeHost(memory), "free pinned memory");
}

Event make_event() { return make_event_with(cudaEventDisableTiming | cudaEventBlockingSync); }

Event make_timed_event() { return make_event_with(cudaEventDefault); }

bool has_happened(const Event& event) {
  const cudaError_t state = cudaEventQuery(event.get());
  if (state == cudaErrorNotReady) return false;
  check(state, "finish its work");
  return true;
}

StreamHandle make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return StreamHandle(stream);
}

DeviceMemory allocate_device(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocate device memory");
  return DeviceMemory(static_cast<std::uint8_t*>(memory));
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped),
        "allocate pinned memory");
  return PinnedMemory(static_cast<std::uint8_t*>(memory));
}

std::unique_ptr<FrameMemory> make_pinned_frame_memory(std::size_t bytes) {
  return std::make_unique<PinnedFrameMemory>(bytes);
}

void unpin(std::uint8_t* memory) noexcept {
  warn_on_failure(cudaHostUnregister(memory), "unpin memory");
}

Pin try_to_pin(std::uint8_t* memory, std::size_t bytes) {
  if (cudaHostRegister(memory, bytes, cudaHostRegisterDefault) == cudaSuccess) return Pin(memory);
  clear_error();
  return {};
}

DeviceMemory copy_to_device(std::span<const std::byte> bytes, cudaStream_t stream) {
  DeviceMemory memory = allocate_device(bytes.size());
  check(cudaMemcpyAsync(memory.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice, stream),
        "upload a table");
  check(cudaStreamSynchronize(stream), "upload a table");
  return memory;
}

}  // namespace stereoscope::cuda
