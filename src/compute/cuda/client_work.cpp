#include "compute/cuda/client_work.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/cuda/copies.hpp"
#include "compute/cuda/device.hpp"

namespace stereoscope::cuda {
namespace {

class OnDevice final : Immovable {
 public:
  explicit OnDevice(int device) {
    check(bare_driver().cuCtxPushCurrent(primary_context(device)), "select its GPU");
  }
  ~OnDevice() override {
    CUcontext ours = nullptr;
    warn_on_failure(bare_driver().cuCtxPopCurrent(&ours), "leave its GPU");
  }
};

/// False if the driver cannot.
bool record_all_work(const Event& event, int device) {
  if (driver().record_context == nullptr) return false;
  const CUresult result = driver().record_context(primary_context(device), event.get());
  if (result != CUDA_SUCCESS) log::debug("cuCtxRecordEvent failed: {}", text_of(result));
  return result == CUDA_SUCCESS;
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
    record(reached, static_cast<CUstream>(first));
    wait_for(reached, static_cast<CUstream>(then));
  }

  [[nodiscard]] Fence fence() const override {
    const OnDevice current(device_);
    const auto reached = std::make_shared<Event>(make_event());
    // An event that was never recorded holds nothing up.
    if (!record_all_work(*reached, device_))
      check(driver().cuCtxSynchronize(), "finish the program's work");
    return [reached, device = device_](void* stream) {
      const OnDevice same(device);
      wait_for(*reached, static_cast<CUstream>(stream));
    };
  }

  [[nodiscard]] void* stream() const override { return stream_.get(); }

  void download(const Rows& rows, std::uint8_t* host, std::size_t host_stride) const override {
    const OnDevice current(device_);
    copy_rows({host, host_stride, rows.first, rows.stride, rows.bytes, rows.count}, stream_.get(),
              "download an array");
    check(driver().cuStreamSynchronize(stream_.get()), "download an array");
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
  check(bare_driver().cuDeviceGetCount(&count), "count the GPUs");
  const int chosen = device ? *device : current_device().value_or(0);
  if (chosen >= count) {
    throw Error({ErrorKind::device}, "there is no GPU {}: the last is {}. Choose another.", chosen,
                count - 1);
  }
  return std::make_shared<CudaClientWork>(chosen);
}

}  // namespace stereoscope::cuda
