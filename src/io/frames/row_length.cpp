#include "io/frames/row_length.hpp"

#include <algorithm>
#include <cstdlib>

namespace stereoscope {
namespace {

constexpr std::size_t longest_period = 40'000;
// A multiple of every packing's group in a mosaic, so the bytes this far aside play the same part.
constexpr std::size_t aside = 60;
constexpr std::size_t runs = 32;
constexpr std::size_t run_bytes = 256;
constexpr int alike_within = 4;
constexpr double least_prominence = 0.03;

int run_likeness(const std::uint8_t* first, const std::uint8_t* second) {
  int sum = 0;
  for (std::size_t i = 0; i < run_bytes; ++i)
    sum += std::max(0, alike_within - std::abs(first[i] - second[i]));
  return sum;
}

}  // namespace

RowLengthEvidence::RowLengthEvidence(std::span<const std::uint8_t> bytes) {
  if (bytes.size() < 8 * run_bytes) return;
  likeness_.resize(std::min(longest_period, bytes.size() / 4));
  const std::size_t run_step = (bytes.size() - likeness_.size() - run_bytes) / runs;
  for (std::size_t distance = 0; distance < likeness_.size(); ++distance) {
    int sum = 0;
    for (std::size_t run = 0; run < runs; ++run)
      sum += run_likeness(&bytes[run * run_step], &bytes[run * run_step + distance]);
    likeness_[distance] = static_cast<double>(sum) / (alike_within * runs * run_bytes);
  }
  double best = least_prominence;
  for (std::size_t distance = 2 * aside; distance < likeness_.size(); ++distance) {
    // A later peak must be clearly higher, or it is only a multiple.
    const double needed = period_ && distance > *period_ + aside ? 1.15 * best : best;
    if (prominence(distance) <= needed) continue;
    best = prominence(distance);
    period_ = distance;
  }
}

double RowLengthEvidence::prominence(std::size_t distance) const {
  if (distance < aside || distance + aside >= likeness_.size()) return 0;
  return likeness_[distance] - std::max(likeness_[distance - aside], likeness_[distance + aside]);
}

bool RowLengthEvidence::supports(std::size_t stride) const {
  return period_ &&
         (*period_ % stride == 0 ||
          std::max(prominence(stride), prominence(2 * stride)) > 0.85 * prominence(*period_));
}

}  // namespace stereoscope
