#include "image/frame_pool.hpp"

#include <utility>

namespace stereoscope {
namespace {

class HeapMemory final : public FrameMemory {
 public:
  explicit HeapMemory(std::size_t bytes) : bytes_(bytes) {}
  std::uint8_t* data() override { return bytes_.data(); }

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

std::unique_ptr<FrameMemory> make_heap_memory(std::size_t bytes) {
  return std::make_unique<HeapMemory>(bytes);
}

BufferLease::BufferLease(const BufferLease& other) noexcept
    : pool_(other.pool_), slot_(other.slot_) {
  if (pool_ != nullptr) ++pool_->slots_[slot_].leases;
}

BufferLease::BufferLease(BufferLease&& other) noexcept
    : pool_(std::exchange(other.pool_, nullptr)), slot_(other.slot_) {}

BufferLease& BufferLease::operator=(BufferLease other) noexcept {
  std::swap(pool_, other.pool_);
  std::swap(slot_, other.slot_);
  return *this;
}

BufferLease::~BufferLease() {
  if (pool_ != nullptr) pool_->release(slot_);
}

std::uint8_t* BufferLease::data() const { return memory().data(); }

FrameMemory& BufferLease::memory() const { return *pool_->slots_[slot_].memory; }

FramePool::FramePool(std::size_t buffer_bytes, std::size_t count, Allocator allocate)
    : buffer_bytes_(buffer_bytes), slots_(count) {
  for (std::size_t slot = 0; slot < count; ++slot) {
    slots_[slot].memory = allocate(buffer_bytes);
    free_.push_back(slot);
  }
}

BufferLease FramePool::acquire(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!returned_.wait(lock, stop, [this] { return !free_.empty(); })) return {};
  return take_free();
}

BufferLease FramePool::try_acquire() {
  const std::scoped_lock lock(mutex_);
  return free_.empty() ? BufferLease() : take_free();
}

BufferLease FramePool::take_free() {
  const std::size_t slot = free_.back();
  free_.pop_back();
  slots_[slot].leases = 1;
  return {this, slot};
}

void FramePool::release(std::size_t slot) noexcept {
  if (--slots_[slot].leases > 0) return;
  const std::scoped_lock lock(mutex_);
  free_.push_back(slot);
  returned_.notify_one();
}

}  // namespace stereoscope
