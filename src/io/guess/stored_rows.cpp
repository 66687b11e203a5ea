#include "io/guess/stored_rows.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/vectors.hpp"
#include "image/unpack.hpp"

namespace stereoscope {
namespace {

/// With a floor of 2% of their level, so that a faint step between flat rows is no evidence.
double row_difference(const StoredRows& rows, std::uint64_t one, std::uint64_t other) {
  // Odd, to meet every site of a mosaic.
  const int step = rows.format.size.width / 256 | 1;
  const std::vector<int> a = rows.samples(one, step);
  const std::vector<int> b = rows.samples(other, step);
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]) + 0.01 * (a[i] + b[i]);
  return 0.5 + sum / static_cast<double>(a.size());
}

double ramp(double value, double none, double full) {
  return std::clamp((value - none) / (full - none), 0.0, 1.0);
}

/// A frame's top is unlike the bottom of the frame before it.
double seam_evidence(const StoredRows& rows, std::uint64_t height) {
  const std::uint64_t seams = (rows.count() - 8) / height;
  std::vector<double> found;
  // Half the true height has a seam at every second of these.
  for (const std::uint64_t number : sorted_unique<std::uint64_t>({1, 2, 3, seams})) {
    if (number == 0 || number > seams) continue;
    const std::uint64_t y = number * height;
    const double across = row_difference(rows, y - 2, y) + row_difference(rows, y - 1, y + 1);
    const double inside = row_difference(rows, y - 5, y - 3) + row_difference(rows, y + 2, y + 4);
    found.push_back(ramp(across / inside, 1.6, 2.6));
    if (found.back() == 0) break;
  }
  return found.empty() ? 0 : std::ranges::min(found);
}

/// The next frame of a recording is like this one.
double repeat_evidence(const StoredRows& rows, std::uint64_t height) {
  constexpr std::uint64_t trials = 6;
  const std::uint64_t aside = 2 + height / 32 * 2;
  if (rows.count() <= height + 2 * aside) return 0;
  const std::uint64_t room = rows.count() - height - 2 * aside;
  double same_row = 0;
  double other_row = 0;
  for (std::uint64_t i = 0; i < trials; ++i) {
    // Uneven steps, which no height keeps in one row.
    const std::uint64_t y = aside + room * (i * i + 3 * i + 3) / (trials * trials + 2 * trials);
    same_row += row_difference(rows, y, y + height);
    other_row += row_difference(rows, y, i % 2 == 0 ? y + height + aside : y + height - aside);
  }
  return ramp(other_row / same_row, 1.5, 2.5);
}

}  // namespace

std::uint64_t StoredRows::count() const {
  return (file.size() - offset + format.stride() - format.row_bytes()) / format.stride();
}

std::vector<std::uint8_t> StoredRows::bytes(std::uint64_t first, std::size_t rows) const {
  const std::string found =
      file.read_some(offset + first * format.stride(), rows * format.stride());
  std::vector<std::uint8_t> padded(found.begin(), found.end());
  padded.resize(rows * format.stride());
  return padded;
}

std::vector<int> StoredRows::samples(std::uint64_t row, int step) const {
  const std::vector<std::uint8_t> stored = bytes(row);
  std::vector<int> values;
  for (int i = 0; i < format.size.width * format.channels(); i += step)
    values.push_back(read_sample(stored.data(), i, format.bits, format.packing));
  return values;
}

double StoredRows::frame_evidence(int height) const {
  if (height < 16 || count() < height + std::uint64_t{8}) return 0;
  const double seams = seam_evidence(*this, height);
  return seams == 1 ? 1 : std::max(seams, repeat_evidence(*this, height));
}

bool StoredRows::start_at_an_edge() const {
  constexpr std::uint64_t trials = 24;
  // The same colour.
  const std::size_t step = format.channels() == 3 ? 3 : 2;
  double across = 0;
  double inside = 0;
  for (std::uint64_t i = 0; i < trials; ++i) {
    const std::uint64_t y = i * (count() - 1) / trials;
    const std::vector<int> ending = samples(y);
    const std::vector<int> next = samples(y + 1);
    across += std::abs(ending[ending.size() - step] - next[0]);
    inside += std::abs(next[step] - next[0]);
  }
  return across > 2 * inside;
}

}  // namespace stereoscope
