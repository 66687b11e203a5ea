#include "compute/cuda/handles.hpp"

namespace stereoscope::cuda {
namespace {

Event make_event_with(unsigned flags) {
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, flags), "create an event");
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

void destroy_event(CUevent event) noexcept {
  warn_on_failure(driver_for_cleanup().cuEventDestroy(event), "destroy an event");
}

void destroy_stream(CUstream stream) noexcept {
  warn_on_failure(driver_for_cleanup().cuStreamDestroy(stream), "destroy a stream");
}

void free_device(std::uint8_t* memory) noexcept {
  warn_on_failure(driver_for_cleanup().cuMemFree(address_of(memory)), "free device memory");
}

void free_pinned(std::uint8_t* memory) noexcept {
  warn_on_failure(driver_for_cleanup().cuMemFreeHost(memory), "free pinned memory");
}

Event make_event() { return make_event_with(CU_EVENT_DISABLE_TIMING | CU_EVENT_BLOCKING_SYNC); }

Event make_timed_event() { return make_event_with(CU_EVENT_DEFAULT); }

bool has_happened(const Event& event) {
  const CUresult state = driver().cuEventQuery(event.get());
  if (state == CUDA_ERROR_NOT_READY) return false;
  check(state, "finish its work");
  return true;
}

void record(const Event& event, CUstream stream) {
  check(driver().cuEventRecord(event.get(), stream), "record an event");
}

void wait_for(const Event& event, CUstream stream) {
  check(driver().cuStreamWaitEvent(stream, event.get(), 0), "join two streams");
}

StreamHandle make_stream() {
  CUstream stream = nullptr;
  check(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
  return StreamHandle(stream);
}

DeviceMemory allocate_device(std::size_t bytes) {
  CUdeviceptr memory = 0;
  if (bytes > 0) check(driver().cuMemAlloc(&memory, bytes), "allocate device memory");
  return DeviceMemory(pointer_to(memory));
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(
      driver().cuMemHostAlloc(&memory, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP),
      "allocate pinned memory");
  return PinnedMemory(static_cast<std::uint8_t*>(memory));
}

std::unique_ptr<FrameMemory> make_pinned_frame_memory(std::size_t bytes) {
  return std::make_unique<PinnedFrameMemory>(bytes);
}

void unpin(std::uint8_t* memory) noexcept {
  warn_on_failure(driver_for_cleanup().cuMemHostUnregister(memory), "unpin memory");
}

Pin try_to_pin(std::uint8_t* memory, std::size_t bytes) {
  return Pin(driver().cuMemHostRegister(memory, bytes, 0) == CUDA_SUCCESS ? memory : nullptr);
}

}  // namespace stereoscope::cuda
