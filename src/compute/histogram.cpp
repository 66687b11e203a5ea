#include "compute/histogram.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <vector>

#include "image/unpack.hpp"

namespace stereoscope {
namespace {

double total(const ChannelCounts& counts) {
  return std::accumulate(counts.bins.begin(), counts.bins.end(), 0.0);
}

class CpuHistogramQueue final : public HistogramQueue {
 public:
  void submit(const RawView& frame) override { results_.push_back(count_samples(frame)); }

  std::optional<Histogram> poll() override {
    return results_.empty() ? std::nullopt : std::optional(wait());
  }

  Histogram wait() override {
    const Histogram oldest = results_.at(0);
    results_.pop_front();
    return oldest;
  }

 private:
  std::deque<Histogram> results_;
};

}  // namespace

std::string_view Histogram::channel_name(std::size_t channel) const {
  return channels() == 1 ? "mono" : Names<3>{"red", "green", "blue"}.at(channel);
}

int Histogram::peak(std::size_t channel) const {
  const auto& bins = counts.at(channel).bins;
  const auto fullest = static_cast<int>(std::ranges::max_element(bins) - bins.begin());
  return divide_up(fullest * (format.white() + 1), histogram_bins);
}

double Histogram::mean(std::size_t channel) const {
  return static_cast<double>(counts.at(channel).sum) / total(counts.at(channel));
}

double Histogram::clipped_share(std::size_t channel) const {
  return static_cast<double>(counts.at(channel).clipped) / total(counts.at(channel));
}

Histogram count_samples(const RawView& frame) {
  // Counting each value first keeps the division out of the loop over pixels.
  const RawFormat format = frame.format;
  const std::size_t values = format.bits == 8 ? 1 << 8 : 1 << 16;
  std::vector<std::uint32_t> by_value(3 * values);
  const int cycle = format.pattern == Pattern::rgb ? 3 : 2;
  for (int y = 0; y < format.size.height; ++y) {
    const std::uint8_t* row = frame.row(y);
    for (int first = 0; first < cycle; ++first) {
      std::uint32_t* tally = &by_value[values * channel_of(format.pattern, first, y)];
      for (int i = first; i < format.size.width * format.channels(); i += cycle) {
        ++tally[read_sample(row, i, format.bits, format.packing)];
      }
    }
  }
  Histogram histogram{format};
  for (std::size_t i = 0; i < by_value.size(); ++i) {
    if (by_value[i] == 0) continue;
    ChannelCounts& counts = histogram.counts.at(i / values);
    const auto value = static_cast<int>(i % values);
    counts.bins.at(bin_of(value, format.white())) += by_value[i];
    counts.sum += std::uint64_t{by_value[i]} * value;
    if (value >= format.white()) counts.clipped += by_value[i];
  }
  return histogram;
}

std::unique_ptr<HistogramQueue> make_cpu_histogram_queue() {
  return std::make_unique<CpuHistogramQueue>();
}

}  // namespace stereoscope
