// Times seeks in two open bags of `bag_storages.py long`, in turn, so that drift hits both.
#include <cstring>
#include <random>

#include "base/log.hpp"
#include "base/statistics.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope {
namespace {

class SeekTimer {
 public:
  explicit SeekTimer(const std::string& bag)
      : started_(Clock::now()),
        replay_(open_recording(bag, {})),
        open_ms_(to_milliseconds(Clock::now() - started_)),
        pool_(replay_->info().buffer_bytes, 1) {}

  /// `share` of the way through. Throws unless the pair is the one that was written there.
  double seek_ms(double share) {
    const auto index = static_cast<std::size_t>(share * static_cast<double>(replay_->info().pairs));
    const BufferLease buffer = pool_.acquire();
    const TimePoint start = Clock::now();
    const FramePair pair = replay_->read(index, buffer);
    const Duration taken = Clock::now() - start;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      std::uint32_t number = 0;
      std::memcpy(&number, pair.eyes.at(eye).view().data, sizeof number);
      if (number != 2 * index + eye) throw Error("pair {} came back changed", index);
    }
    return to_milliseconds(taken);
  }

  [[nodiscard]] double open_ms() const { return open_ms_; }

 private:
  TimePoint started_;
  std::unique_ptr<Replay> replay_;
  double open_ms_;
  FramePool pool_;
};

void compare(const std::string& short_bag, const std::string& long_bag) {
  std::array<SeekTimer, 2> bags{SeekTimer(short_bag), SeekTimer(long_bag)};
  std::array<std::vector<double>, 2> times;
  // The first round fills the system's cache.
  for (const bool counted : {false, true}) {
    std::mt19937 random(1);
    for (int turn = 0; turn < 100; ++turn) {
      const double share = std::uniform_real_distribution(0.0, 0.999)(random);
      for (const int bag : {turn % 2, 1 - turn % 2}) {
        const double taken = bags.at(bag).seek_ms(share);
        if (counted) times.at(bag).push_back(taken);
      }
    }
  }
  fmt::print("open {:.0f} and {:.0f} ms; seek {:.2f} and {:.2f} ms: {:.2f} times\n",
             bags[0].open_ms(), bags[1].open_ms(), median(times[0]), median(times[1]),
             median(times[1]) / median(times[0]));
}

}  // namespace
}  // namespace stereoscope

int main(int count, char** words) try {
  if (count != 3) throw stereoscope::Error("name a short bag and a long one");
  stereoscope::log::set_level(stereoscope::log::Level::warning);
  stereoscope::compare(words[1], words[2]);
} catch (const std::exception& failure) {
  stereoscope::log::write(stereoscope::log::Level::error, failure.what());
  return 1;
}
