#include <thread>
#include <vector>

#include "os/per_thread.hpp"
#include "os/sleep.hpp"

namespace stereoscope {

void sleep_until(TimePoint time) { std::this_thread::sleep_until(time); }

Duration wait_lateness() { return Duration::zero(); }

void keep_until_thread_ends(std::shared_ptr<void> object) {
  thread_local std::vector<std::shared_ptr<void>> kept;
  kept.push_back(std::move(object));
}

}  // namespace stereoscope
