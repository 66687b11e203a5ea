#include "base/distribution.hpp"

#include <algorithm>
#include <cmath>

namespace stereoscope {
namespace {

// Bins 1% apart, from 0.1 microseconds to beyond a minute.
constexpr double smallest_ms = 1e-4;
constexpr double bin_ratio = 1.01;
constexpr std::size_t bin_count = 2048;

}  // namespace

void Distribution::add(Duration duration) {
  bins_.resize(bin_count);
  const double ms = to_milliseconds(duration);
  const double bin = std::log(std::max(ms, smallest_ms) / smallest_ms) / std::log(bin_ratio);
  ++bins_[std::min(static_cast<std::size_t>(std::lround(bin)), bin_count - 1)];
  ++count_;
  max_ms_ = std::max(max_ms_, ms);
}

double Distribution::percentile_ms(double share) const {
  const double wanted = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
  std::uint64_t seen = 0;
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    seen += bins_[bin];
    if (static_cast<double>(seen) >= wanted) {
      return std::min(max_ms_, smallest_ms * std::pow(bin_ratio, static_cast<double>(bin)));
    }
  }
  return 0;
}

}  // namespace stereoscope
