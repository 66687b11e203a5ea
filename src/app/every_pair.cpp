#include "app/every_pair.hpp"

#include <condition_variable>
#include <mutex>

namespace stereoscope {

SourceCounters for_every_pair(PairReader& reader, FramePool& pool, std::uint64_t limit,
                              const std::stop_token& stop,
                              const std::function<void(const FramePair&)>& visit) {
  std::mutex mutex;
  std::condition_variable_any news;
  Player player(reader, {.limit = limit});
  player.start(pool, [&] {
    const std::lock_guard lock(mutex);
    news.notify_one();
  });
  while (!stop.stop_requested() && !player.finished()) {
    if (const std::optional<FramePair> pair = player.take()) {
      visit(*pair);
      continue;
    }
    std::unique_lock lock(mutex);
    news.wait(lock, stop, [&] { return player.has_pair() || player.finished(); });
  }
  return player.counters();
}

}  // namespace stereoscope
