#pragma once

#include <semaphore.h>

#include <functional>

#include "base/immovable.hpp"

// For threads that must never hold up the render thread. Linux only.
namespace stereoscope::health {

/// Wakes a thread. Unlike a condition variable, notifying never waits for the sleeper.
class WakeSignal : Immovable {
 public:
  WakeSignal();
  ~WakeSignal() override;

  void notify();
  /// Returns at once if it was notified since the last wait.
  void wait();
  void wait_for_milliseconds(long milliseconds);

 private:
  sem_t semaphore_{};
};

/// The calling thread keeps its share of the processor, but waking it interrupts no other.
void stop_interrupting_others();
/// As that, and the calling thread gets about a sixth of a core that another thread wants.
void run_in_background();

/// Keeps OpenCV from handing any of `work` to its own threads, whose priority is normal.
void on_this_thread_alone(const std::function<void()>& work);

}  // namespace stereoscope::health
