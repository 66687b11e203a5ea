#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "base/immovable.hpp"

namespace stereoscope {

/// A block of host memory for frames. Each engine has a kind that it reads fastest.
class FrameMemory : Immovable {
 public:
  [[nodiscard]] virtual std::uint8_t* data() = 0;
};

std::unique_ptr<FrameMemory> make_heap_memory(std::size_t bytes);

class FramePool;

/// A counted claim on one of a pool's buffers, which returns when the last copy goes.
class BufferLease {
 public:
  BufferLease() = default;
  BufferLease(const BufferLease& other) noexcept;
  BufferLease(BufferLease&& other) noexcept;
  BufferLease& operator=(BufferLease other) noexcept;
  ~BufferLease();

  explicit operator bool() const { return pool_ != nullptr; }
  [[nodiscard]] std::uint8_t* data() const;
  [[nodiscard]] FrameMemory& memory() const;

 private:
  friend class FramePool;
  BufferLease(FramePool* pool, std::size_t slot) : pool_(pool), slot_(slot) {}

  FramePool* pool_ = nullptr;
  std::size_t slot_ = 0;
};

/// Equal buffers, allocated once. Usable from any thread; must outlive its leases.
class FramePool : Immovable {
 public:
  using Allocator = std::unique_ptr<FrameMemory> (*)(std::size_t bytes);

  FramePool(std::size_t buffer_bytes, std::size_t count, Allocator allocate = make_heap_memory);

  /// Blocks until a buffer is free. The lease is empty if `stop` came first.
  BufferLease acquire(const std::stop_token& stop = {});
  /// The lease is empty if no buffer is free.
  BufferLease try_acquire();

  [[nodiscard]] std::size_t buffer_bytes() const { return buffer_bytes_; }

 private:
  friend class BufferLease;
  struct Slot {
    std::unique_ptr<FrameMemory> memory;
    std::atomic<int> leases = 0;
  };

  BufferLease take_free();
  void release(std::size_t slot) noexcept;

  std::size_t buffer_bytes_;
  std::vector<Slot> slots_;
  std::mutex mutex_;
  std::condition_variable_any returned_;
  std::vector<std::size_t> free_;
};

}  // namespace stereoscope
