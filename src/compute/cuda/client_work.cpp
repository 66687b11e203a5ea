#include "compute/cuda/client_work.hpp"

#include <cuda.h>

#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/cuda/device.hpp"
#include "compute/cuda/handles.hpp"

namespace stereoscope::cuda {
namespace {

class OnDevice final : Immovable {
 public:
  explicit OnDevice(int device) : before_(current_device()) {
    // Even if it is the same: that gives a new thread the device's context.
    check(cudaSetDevice(device), "select its GPU");
  }
  ~OnDevice() override { use_device(before_); }

 private:
  std::optional<int> before_;
};

/// Of the current context. False if the driver cannot.
bool record_all_work(const Event& event) {
  static auto* const get_context =
      reinterpret_cast<CUresult (*)(CUcontext*)>(driver_function("cuCtxGetCurrent"));
  static auto* const record = reinterpret_cast<CUresult (*)(CUcontext, CUevent)>(
      driver_function("cuCtxRecordEvent", 12050));
  if (get_context == nullptr || record == nullptr) return false;
  CUcontext context = nullptr;
  CUresult result = get_context(&context);
  if (result == CUDA_SUCCESS) result = record(context, event.get());
  if (result != CUDA_SUCCESS)
    log::debug("cuCtxRecordEvent gave error {}", static_cast<int>(result));
  return result == CUDA_SUCCESS;
}

void wait_for_event(void* stream, const Event& event) {
  check(cudaStreamWaitEvent(static_cast<cudaStream_t>(stream), event.get()), "join two streams");
}

class CudaClientWork final : public ClientWork {
 public:
  explicit CudaClientWork(int device) : device_(device) {
    const OnDevice current(device_);
    stream_ = make_stream();
  }

  [[nodiscard]] int device() const override { return device_; }

  void run(const std::function<void()>& work) const override {
    const OnDevice current(device_);
    work();
  }

  void order(void* first, void* then) const override {
    const OnDevice current(device_);
    // CUDA keeps what a destroyed event stood for until those that wait for it have gone on.
    const Event reached = make_event();
    check(cudaEventRecord(reached.get(), static_cast<cudaStream_t>(first)), "record an event");
    wait_for_event(then, reached);
  }

  [[nodiscard]] Fence fence() const override {
    const OnDevice current(device_);
    const auto reached = std::make_shared<Event>(make_event());
    // An event that was never recorded holds nothing up.
    if (!record_all_work(*reached)) check(cudaDeviceSynchronize(), "finish the program's work");
    return [reached, device = device_](void* stream) {
      const OnDevice same(device);
      wait_for_event(stream, *reached);
    };
  }

  [[nodiscard]] void* stream() const override { return stream_.get(); }

  void download(const Rows& rows, std::uint8_t* host, std::size_t host_stride) const override {
    const OnDevice current(device_);
    const bool contiguous = rows.stride == rows.bytes && host_stride == rows.bytes;
    check(contiguous ? cudaMemcpyAsync(host, rows.first, rows.bytes * rows.count, cudaMemcpyDefault,
                                       stream_.get())
                     : cudaMemcpy2DAsync(host, host_stride, rows.first, rows.stride, rows.bytes,
                                         rows.count, cudaMemcpyDefault, stream_.get()),
          "download an array");
    check(cudaStreamSynchronize(stream_.get()), "download an array");
  }

 private:
  int device_;
  StreamHandle stream_;
};

}  // namespace

std::shared_ptr<ClientWork> make_client_work(std::optional<int> device) {
  if (const std::string problem = device_status().problem; !problem.empty())
    throw Error({ErrorKind::device}, "{}.", problem);
  int count = 0;
  check(cudaGetDeviceCount(&count), "count the GPUs");
  const int chosen = device ? *device : current_device().value_or(0);
  if (chosen >= count) {
    throw Error({ErrorKind::device}, "there is no GPU {}: the last is {}. Choose another.", chosen,
                count - 1);
  }
  return std::make_shared<CudaClientWork>(chosen);
}

}  // namespace stereoscope::cuda
