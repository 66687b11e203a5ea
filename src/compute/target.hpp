#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "base/span_recorder.hpp"
#include "compute/pair_output.hpp"

namespace stereoscope {

struct TargetSetup {
  std::vector<ImageFormat> formats;
  SpanRecorder& spans;
  WorkQueue* gl_queue;  ///< Null without OpenGL.
};

/// Where both eyes' pixels go. For each pair: `prepare`, queue the uploads, `acquire`, render into
/// each `surface`, `publish`.
class Target : Immovable {
 public:
  virtual void prepare() {}
  virtual void acquire() {}
  [[nodiscard]] virtual Surface surface(std::size_t eye) = 0;
  /// Work that is queued after this, on the context or the output's stream, sees the pair.
  virtual void publish() {}
  /// Blocks until published pixels that go to host memory are there.
  virtual void await(std::size_t /*eye*/) {}
  /// A copy of the published pixels. Blocks.
  virtual Image read(std::size_t eye) = 0;

  /// The published pixels. The lease may outlive the target and its backend.
  std::shared_ptr<const PairOutput> lease();
  /// While it is, the target must not take another pair.
  [[nodiscard]] bool leased() const { return shared_->leases > 0; }

  [[nodiscard]] const EyeOutput& output(std::size_t eye) const { return shared_->eyes.at(eye); }
  [[nodiscard]] const TargetSetup& setup() const { return setup_; }
  [[nodiscard]] std::size_t eyes() const { return setup_.formats.size(); }

 protected:
  explicit Target(TargetSetup setup);

  /// Makes the owner of the pixels, which is all that a lease keeps alive.
  template <typename Storage, typename... Args>
  Storage& make_storage(Args&&... args) {
    const auto storage = std::make_shared<Storage>(std::forward<Args>(args)...);
    shared_->storage = storage;
    return *storage;
  }
  /// For a constructor, to say where the pixels are.
  PairOutput& pair_output() { return *shared_; }

 private:
  struct Shared : PairOutput {
    std::shared_ptr<void> storage;
    std::atomic<int> leases = 0;
  };

  TargetSetup setup_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

/// A target whose pixels end in host memory. As it stands, the engine writes them there itself.
class HostTarget : public Target {
 public:
  explicit HostTarget(const TargetSetup& setup, FramePool::Allocator allocate = make_heap_memory);

  Surface surface(std::size_t eye) override;
  Image read(std::size_t eye) final;

  [[nodiscard]] FrameMemory& memory(std::size_t eye) const { return *memory_.at(eye); }

 private:
  using Memory = std::vector<std::unique_ptr<FrameMemory>>;
  Memory& memory_ = make_storage<Memory>();
};

}  // namespace stereoscope
