#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "base/immovable.hpp"

// Includes no CUDA header, and exists in builds without CUDA.
namespace stereoscope::cuda {

/// Orders our work on one GPU with that of a client whose streams we do not control, as PyTorch's.
/// For any thread, whatever its current device. A stream is a cudaStream_t.
class ClientWork : Immovable {
 public:
  /// Makes a stream's later work wait for a point that was marked earlier. It does not block.
  using Fence = std::function<void(void* stream)>;

  struct Rows {
    const void* first = nullptr;
    std::size_t stride = 0;
    std::size_t bytes = 0;  ///< Of one.
    std::size_t count = 1;
  };

  [[nodiscard]] virtual int device() const = 0;
  /// Calls `work` with this GPU as the thread's current device, and then puts the old one back.
  virtual void run(const std::function<void()>& work) const = 0;

  /// Later work on `then` waits for what `first` holds now. It does not block.
  virtual void order(void* first, void* then) const = 0;
  /// Marks all the work that the process has queued on this GPU. That takes in streams that we were
  /// never told of, and those that have been destroyed. With a driver older than CUDA 12.5, it
  /// waits for that work instead.
  [[nodiscard]] virtual Fence fence() const = 0;

  /// A stream of its own. Order it after whatever writes the rows for `download`.
  [[nodiscard]] virtual void* stream() const = 0;
  /// Copies device rows to host memory on `stream`, and waits for them.
  virtual void download(const Rows& rows, std::uint8_t* host, std::size_t host_stride) const = 0;
};

/// By default for the thread's current device. Throws if there is no such GPU.
std::shared_ptr<ClientWork> make_client_work(std::optional<int> device = {});

}  // namespace stereoscope::cuda
