#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "base/immovable.hpp"

namespace stereoscope::win32 {

/// Makes calls on a thread of its own, so that the caller can give up on one. A pipe that another
/// program made can neither be polled for room nor be made non-blocking.
class BlockingCalls final : Immovable {
 public:
  BlockingCalls() {
    std::thread([shared = shared_] {
      std::unique_lock lock(shared->mutex);
      for (;;) {
        shared->changed.wait(lock, [&] { return shared->call || shared->ended; });
        if (!shared->call) return;
        lock.unlock();
        shared->call();
        lock.lock();
        shared->call = nullptr;
        shared->changed.notify_all();
      }
    }).detach();
  }

  ~BlockingCalls() override {
    const std::scoped_lock lock(shared_->mutex);
    shared_->ended = true;
    shared_->changed.notify_all();
  }

  /// Waits for the last call. False if `stop` comes first.
  [[nodiscard]] bool finish(const std::stop_token& stop) const {
    std::unique_lock lock(shared_->mutex);
    return shared_->changed.wait(lock, stop, [this] { return !shared_->call; });
  }

  /// The last call must have finished. This one may outlive its caller, so it owns all it uses.
  void start(std::function<void()> call) const {
    const std::scoped_lock lock(shared_->mutex);
    shared_->call = std::move(call);
    shared_->changed.notify_all();
  }

 private:
  struct Shared {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::function<void()> call;
    bool ended = false;
  };

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace stereoscope::win32
