#include "apps/cli/every_pair.hpp"

#include <condition_variable>
#include <mutex>

#include "os/interrupt.hpp"

namespace stereoscope {

bool for_every_pair(FrameSource& source, FramePool& pool, const std::stop_token& stop,
                    const std::function<void(const FramePair&)>& visit,
                    const std::function<void()>& conclude) {
  std::mutex mutex;
  std::condition_variable_any news;
  const RunningSource running(source, pool, [&] {
    const std::scoped_lock lock(mutex);
    news.notify_one();
  });
  while (!stop.stop_requested() && !source.finished()) {
    if (const std::optional<FramePair> pair = source.take()) {
      visit(*pair);
      continue;
    }
    if (source.reshaped()) return false;
    std::unique_lock lock(mutex);
    news.wait_for(lock, stop, std::chrono::milliseconds(100),
                  [&] { return source.has_pair() || source.finished(); });
  }
  conclude();
  start_exit_timeout();
  return true;
}

}  // namespace stereoscope
