#include "compute/cpu/cpu_paths.hpp"

#include <atomic>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "compute/cpu/vectorised.hpp"
#include "compute/depth/match_before.hpp"
#include "os/parallel.hpp"

namespace stereoscope::matching {
namespace {

using Byte = std::uint8_t;

/// Loops over disparities run in whole blocks, so that they need no scalar end.
constexpr int block_size = 32;
/// Columns that one thread follows at once. They do not wait for each other's results.
constexpr int strip = 16;

Byte byte(int value) { return static_cast<Byte>(value); }

/// The set bits of each half of a byte, in that half.
Byte count_in_halves(Byte bits) {
  const Byte pairs = byte(bits - ((bits >> 1) & 0x55));
  return byte((pairs & 0x33) + ((pairs >> 2) & 0x33));
}

Byte least_of(const Byte* costs, int blocks) {
  Byte least = no_disparity;
  for (int d = 0; d < blocks * block_size; ++d) least = std::min(least, costs[d]);
  return least;
}

/// A path as it reaches a pixel.
struct Path {
  const Byte* costs;
  Byte least;
};

Path advance(Path path, const Byte* __restrict own, Byte* __restrict next,
             const Byte* __restrict outside, int blocks, Byte step, Byte jump) {
  const Byte* __restrict before = path.costs;
  const Byte limit = byte(path.least + jump - step);
  Byte least = no_disparity;
  for (int d = 0; d < blocks * block_size; ++d) {
    // NOLINTNEXTLINE(modernize-min-max-use-initializer-list): a list is not vectorised
    const Byte changed = byte(std::min(std::min(before[d - 1], before[d + 1]), limit) + step);
    next[d] = byte(std::min(before[d], changed) - path.least + own[d]) | outside[d];
    least = std::min(least, next[d]);
  }
  return {next, least};
}

Byte mean(Byte one, Byte other) { return byte((one + other + 1) >> 1); }

/// Leaves the totals in `totals`, but for the winner's and its neighbours'.
Winner choose(const Byte* __restrict own, Byte* __restrict totals, const Byte* __restrict other,
              int blocks) {
  const int count = blocks * block_size;
  Byte cost = no_disparity;
  for (int d = 0; d < count; ++d) {
    totals[d] = byte(totals[d] + other[d] - own[d]);
    cost = std::min(cost, totals[d]);
  }
  const auto best = static_cast<int>(static_cast<Byte*>(std::memchr(totals, cost, count)) - totals);
  const Byte below = std::exchange(totals[best - 1], no_disparity);
  const Byte above = std::exchange(totals[best + 1], no_disparity);
  totals[best] = no_disparity;
  return make_winner(best, below, cost, above, least_of(totals, blocks));
}

/// A member function, for `vectorised`.
template <auto Member>
constexpr auto on_paths = [](CpuPaths* paths, auto&&... args) { (paths->*Member)(args...); };

}  // namespace

CpuPaths::Costs::Costs(std::size_t pixels, int stride)
    : memory_(pixels * stride + 2 * cache_line, no_disparity), stride_(stride) {
  void* start = memory_.data() + 1;
  std::size_t room = 2 * cache_line - 1;
  first_ = static_cast<Byte*>(std::align(cache_line, 1, start, room));
}

CpuPaths::CpuPaths(const Planes& planes)
    : planes_(planes),
      blocks_(divide_up(planes.setup.range.count, block_size)),
      stride_((blocks_ + 1) * block_size),
      band_rows_(strip * divide_up(static_cast<int>(std::sqrt(planes.height)), strip)),
      bands_(divide_up(planes.height, band_rows_)),
      right_pitch_(planes.width + stride_),
      outside_(stride_, no_disparity),
      left_(planes.setup.format.size.area()),
      right_(4 * right_pitch_ * planes.height),
      zeros_(1, stride_),
      saved_(static_cast<std::size_t>(bands_) * planes.width, stride_),
      upward_(planes.width, stride_),
      band_(static_cast<std::size_t>(band_rows_) * planes.width, stride_) {
  std::fill_n(outside_.begin(), planes.setup.range.count, 0);
  std::fill_n(zeros_.at(0), blocks_ * block_size, 0);
  for (int run = 0; run < 4 * planes.height; ++run) {
    std::fill_n(&right_[run * right_pitch_], right_pitch_,
                static_cast<Byte>(no_right_pixel >> 8 * (run % 4)));
  }
}

std::size_t CpuPaths::memory_bytes() const {
  std::size_t bytes = 4 * left_.size() + right_.size() + saved_.bytes() + upward_.bytes();
  for (const Costs& scratch : scratch_) bytes += scratch.bytes();
  return bytes + band_.bytes();
}

CpuPaths::Band CpuPaths::band(int number) const {
  return {number, number * band_rows_, std::min((number + 1) * band_rows_, planes_.height)};
}

void CpuPaths::describe_row(int y) { vectorised<on_paths<&CpuPaths::describe_pixels>>(this, y); }

void CpuPaths::describe_pixels(int y) {
  const Planes planes = planes_;
  std::uint32_t* __restrict row = &left_[static_cast<std::size_t>(y) * planes.width];
  const auto describe_eye = [&](std::size_t eye, std::uint32_t no_pixel) {
    STEREOSCOPE_INDEPENDENT
    for (int x = 0; x < planes.width; ++x) row[x] = describe(planes, eye, x, y);
    STEREOSCOPE_INDEPENDENT
    for (int x = 0; x < planes.width; ++x) row[x] = planes.clear(eye, x, y) ? row[x] : no_pixel;
  };
  // The right eye borrows the left one's row.
  describe_eye(1, no_right_pixel);
  const int last_x = planes.width - 1 - planes.setup.range.least;
  const int first = std::max(0, -planes.setup.range.least);
  const int end = std::min(static_cast<int>(right_pitch_), last_x + 1);
  for (int part = 0; part < 4; ++part) {
    Byte* __restrict run = &right_[(4 * y + part) * right_pitch_];
    for (int place = first; place < end; ++place)
      run[place] = static_cast<Byte>(row[last_x - place] >> 8 * part);
  }
  describe_eye(0, no_left_pixel);
}

inline void CpuPaths::own_costs(int x, int y, Byte* __restrict costs) const {
  const std::uint32_t left = left_[static_cast<std::size_t>(y) * planes_.width + x];
  const std::ptrdiff_t pitch = right_pitch_;
  const Byte* __restrict right = &right_[4 * pitch * y + planes_.width - 1 - x];
  const Byte* __restrict outside = outside_.data();
  const auto part = [&](int number) { return static_cast<Byte>(left >> 8 * number); };
  const int count = blocks_ * block_size;
  for (int d = 0; d < count; ++d) {
    const Byte first = part(0) ^ right[d];
    const Byte second = part(1) ^ right[d + pitch];
    const Byte third = part(2) ^ right[d + 2 * pitch];
    // A full adder leaves two bytes to count instead of three.
    const Byte ones = first ^ second ^ third;
    const Byte twos = (first & second) | (third & (first ^ second));
    const Byte halves = byte(count_in_halves(ones) + 2 * count_in_halves(twos));
    const Byte slope = distance_between(part(3), right[d + 3 * pitch]);
    costs[d] = byte((halves & 15) + (halves >> 4) + std::min(slope, Byte{most_gradient_cost})) |
               outside[d];
  }
}

void CpuPaths::save_rows(int first_x, Costs& scratch) {
  const int width = planes_.width;
  const int columns = std::min(strip, width - first_x);
  std::array<Path, strip> paths{};
  paths.fill({zeros_.at(0), 0});
  for (int y = 0; y < band(bands_ - 1).top; ++y) {
    const Byte* jumps = planes_.jump_from_above + planes_.index(first_x, y);
    const bool saved = (y + 1) % band_rows_ == 0;
    for (int k = 0; k < columns; ++k) own_costs(first_x + k, y, scratch.at(2 * strip + k));
    for (int k = 0; k < columns; ++k) {
      Byte* next = saved ? saved_.at((y + 1) / band_rows_ * width + first_x + k)
                         : scratch.at(y % 2 * strip + k);
      paths[k] = advance(paths[k], scratch.at(2 * strip + k), next, outside_.data(), blocks_,
                         column_penalties.step, jumps[k]);
    }
  }
}

void CpuPaths::follow_columns(Band rows, int first_x, Costs& scratch) {
  const int width = planes_.width;
  const int blocks = blocks_;
  const int columns = std::min(strip, width - first_x);
  const auto own = [&](int y, int k) { return scratch.at((2 + y - rows.top) * strip + k); };
  const auto in_band = [&](int y, int k) { return band_.at((y - rows.top) * width + first_x + k); };
  std::array<Path, strip> paths{};
  const auto start = [&](bool at_edge, Costs& costs, int first) {
    for (int k = 0; k < columns; ++k) {
      const Byte* before = at_edge ? zeros_.at(0) : costs.at(first + k);
      paths[k] = {before, least_of(before, blocks)};
    }
  };

  start(rows.top == 0, saved_, rows.number * width + first_x);
  for (int y = rows.top; y < rows.end; ++y) {
    const Byte* jumps = planes_.jump_from_above + planes_.index(first_x, y);
    for (int k = 0; k < columns; ++k) own_costs(first_x + k, y, own(y, k));
    for (int k = 0; k < columns; ++k) {
      paths[k] = advance(paths[k], own(y, k), in_band(y, k), outside_.data(), blocks,
                         column_penalties.step, jumps[k]);
    }
  }

  start(rows.end == planes_.height, upward_, first_x);
  for (int y = rows.end - 1; y >= rows.top; --y) {
    const Byte* jumps = planes_.jump_from_above + planes_.index(first_x, y + 1);
    for (int k = 0; k < columns; ++k) {
      const Byte* __restrict costs = own(y, k);
      Byte* __restrict up = y == rows.top ? upward_.at(first_x + k) : scratch.at(y % 2 * strip + k);
      Byte* __restrict down = in_band(y, k);
      paths[k] =
          advance(paths[k], costs, up, outside_.data(), blocks, column_penalties.step, jumps[k]);
      for (int d = 0; d < blocks * block_size; ++d) down[d] = mean(mean(down[d], up[d]), costs[d]);
    }
  }
}

void CpuPaths::follow_row(Band rows, int y, Costs& scratch) {
  const int width = planes_.width;
  const int blocks = blocks_;
  const auto own = [&](int x) { return band_.at((y - rows.top) * width + x); };
  const Byte* jumps = planes_.jump_from_left + planes_.index(0, y);
  // Both ways in turn, since each step waits for the one before.
  Path rightward{zeros_.at(0), 0};
  Path leftward = rightward;
  for (int x = 0, back = width - 1; x < width; ++x, --back) {
    rightward = advance(rightward, own(x), scratch.at(x), outside_.data(), blocks,
                        row_penalties.step, jumps[x]);
    leftward = advance(leftward, own(back), scratch.at(width + back), outside_.data(), blocks,
                       row_penalties.step, jumps[back + 1]);
  }
  Winner* winners = planes_.winners + planes_.index(0, y);
  for (int x = 0; x < width; ++x)
    winners[x] = choose(own(x), scratch.at(x), scratch.at(width + x), blocks);
}

void CpuPaths::find_winners(int threads) {
  threads = std::min(threads, band_rows_);
  while (std::ssize(scratch_) < threads)
    scratch_.emplace_back(std::max(2 * planes_.width, (2 + band_rows_) * strip), stride_);
  const auto share_out = [&](int count, const auto& work) {
    std::atomic<int> next = 0;
    in_parallel(threads, threads, [&](int thread) {
      for (int item = next++; item < count; item = next++) work(item, scratch_[thread]);
    });
  };

  const int strips = divide_up(planes_.width, strip);
  share_out(strips, [&](int item, Costs& scratch) {
    vectorised<on_paths<&CpuPaths::save_rows>>(this, item * strip, scratch);
  });
  for (int number = bands_ - 1; number >= 0; --number) {
    const Band rows = band(number);
    share_out(strips, [&](int item, Costs& scratch) {
      vectorised<on_paths<&CpuPaths::follow_columns>>(this, rows, item * strip, scratch);
    });
    share_out(rows.end - rows.top, [&](int item, Costs& scratch) {
      vectorised<on_paths<&CpuPaths::follow_row>>(this, rows, rows.top + item, scratch);
    });
  }
}

}  // namespace stereoscope::matching
