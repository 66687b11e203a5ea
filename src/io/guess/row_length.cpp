#include "io/guess/row_length.hpp"

#include <algorithm>
#include <cstdlib>

namespace stereoscope {
namespace {

// A multiple of every packing's group in a mosaic, so the bytes this far aside play the same part.
constexpr std::size_t aside = 60;
constexpr std::size_t runs = 32;
constexpr std::size_t run_bytes = 256;
constexpr std::uint8_t alike_within = 4;
constexpr double least_prominence = 0.03;

int run_likeness(const char* first, const char* second) {
  std::uint16_t sum = 0;
  for (std::size_t i = 0; i < run_bytes; ++i) {
    const auto a = static_cast<std::uint8_t>(first[i]);
    const auto b = static_cast<std::uint8_t>(second[i]);
    const auto gap = static_cast<std::uint8_t>((a > b ? a : b) - (a > b ? b : a));
    sum = static_cast<std::uint16_t>(sum + (gap < alike_within ? gap : alike_within));
  }
  return static_cast<int>(alike_within * run_bytes) - sum;
}

}  // namespace

RowLengthEvidence::RowLengthEvidence(std::string_view bytes) {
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

bool RowLengthEvidence::supports(std::size_t stride) const {
  return period_ &&
         (*period_ % stride == 0 ||
          std::max(prominence(stride), prominence(2 * stride)) > 0.85 * prominence(*period_));
}

double RowLengthEvidence::fit(std::size_t stride) const {
  // In a mosaic, the next row's greens lie a sample to either side.
  double next_row = 0;
  for (const std::size_t sample : {0, 1, 2})
    next_row = std::max(next_row, (prominence(stride - sample) + prominence(stride + sample)) / 2);
  return next_row + prominence(2 * stride);
}

double RowLengthEvidence::prominence(std::size_t distance) const {
  if (distance < aside || distance + aside >= likeness_.size()) return 0;
  return likeness_[distance] - std::max(likeness_[distance - aside], likeness_[distance + aside]);
}

}  // namespace stereoscope
