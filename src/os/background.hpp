#pragma once

#include <memory>

#include "base/immovable.hpp"
#include "base/time.hpp"

// For threads that must never hold up the render thread.
namespace stereoscope {

/// Wakes a thread. Unlike a condition variable, notifying never waits for the sleeper.
class WakeSignal : Immovable {
 public:
  WakeSignal();
  ~WakeSignal() override;

  void notify();
  /// Returns at once if it was notified since the last wait.
  void wait();
  void wait_for(Duration longest);

 private:
  struct Semaphore;
  std::unique_ptr<Semaphore> semaphore_;
};

/// A thread's share of a core that a normal thread wants too.
enum class CoreShare { half, quarter, sixth };

/// From now on, waking the calling thread interrupts no other.
void run_in_background(CoreShare share);

/// From now on, a size limit or a closed pipe fails this thread's write and spares the process.
void block_write_signals();

}  // namespace stereoscope
