// First the stride and the storage, by how well they predict each sample. Then the width, from the
// padding, and the height, from the seams between frames. Usual sizes settle what is left in doubt.
#include "io/guess/layouts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/log.hpp"
#include "io/guess/common_sizes.hpp"
#include "io/guess/row_length.hpp"
#include "io/guess/row_samples.hpp"
#include "io/guess/stored_rows.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t shortest_stride = 16;
constexpr std::size_t most_padding = 512;
constexpr double penalty_per_bit = 40;
constexpr double leftover_penalty = 5;

/// Formats with no size.
std::vector<RawFormat> storages_for(const RawOptions& given) {
  const Pattern pattern = given.pattern == Pattern::rgb ? Pattern::rgb : Pattern::mono;
  std::vector<RawFormat> storages{
      {{}, pattern, 8}, {{}, pattern, 16}, {{}, pattern, 16, Packing::big_endian}};
  if (pattern == Pattern::rgb) return storages;
  for (const Packing packing : {Packing::mipi, Packing::pfnc, Packing::gige}) {
    for (const int bits : {12, 10}) storages.push_back({{}, pattern, bits, packing});
  }
  if (!given.pattern) storages.push_back({{}, Pattern::rgb, 8});
  return storages;
}

std::size_t row_bytes_at(RawFormat storage, int width) {
  storage.size.width = width;
  return storage.row_bytes();
}

/// The pixels in whole groups.
int width_in(const RawFormat& storage, std::size_t bytes) {
  const SampleGroup group = storage.group();
  return static_cast<int>(bytes) / group.bytes * group.samples / storage.channels();
}

bool is_aligned_row(std::size_t row, std::size_t stride) {
  return std::ranges::any_of(std::array<std::size_t, 7>{4, 8, 16, 32, 64, 128, 256},
                             [&](std::size_t unit) { return round_up(row, unit) == stride; });
}

bool is_storage_given(const RawFormat& storage, const RawOptions& given) {
  const bool words = storage.bits == 16;
  const Packing packing = given.packing.value_or(storage.packing);
  return (!given.bits || (words ? given.bits > 8 : given.bits == storage.bits)) &&
         (packing == storage.packing ||
          (words && packing == Packing::msb && storage.packing == Packing::none));
}

/// Whether rows of this storage and stride can be those that the options describe.
bool are_rows_given(const RawFormat& rows, const RawOptions& given) {
  const std::size_t stride = rows.stride();
  const std::size_t row = given.size ? row_bytes_at(rows, given.size->width) : stride;
  return is_storage_given(rows, given) && row <= stride &&
         (given.stride > 0 ? given.stride == stride : stride - row <= most_padding);
}

/// Adds the strides of frames of this size that fill the file.
void add_strides_of(Size size, const RawFormat& storage, std::uint64_t bytes,
                    std::set<std::size_t>& strides) {
  const std::size_t row = row_bytes_at(storage, size.width);
  for (std::size_t stride = row; stride <= row + most_padding; ++stride) {
    const std::uint64_t frame = std::uint64_t{stride} * size.height;
    if (bytes == frame || (is_aligned_row(row, stride) && bytes % frame == 0))
      strides.insert(stride);
  }
}

std::set<std::size_t> strides_to_try(const InputFile& file, const RawOptions& given) {
  const std::uint64_t bytes = file.size() - given.offset;
  // From the middle, as a picture's top is often blank.
  const std::uint64_t length = std::min<std::uint64_t>(bytes, 4 * RowLengthEvidence::sample_bytes);
  const RowLengthEvidence evidence(file.read_some(given.offset + (bytes - length) / 2, length));
  // A longer one is more likely a whole small frame, which is like the next frame too.
  const auto longest = static_cast<std::size_t>(
      std::min<double>(RowLengthEvidence::longest_period, 8 * std::sqrt(bytes)));
  std::vector<std::size_t> ranked;
  for (std::size_t stride = shortest_stride; stride < longest; ++stride) ranked.push_back(stride);
  std::vector<double> fits(shortest_stride + ranked.size());
  for (const std::size_t stride : ranked) fits[stride] = evidence.fit(stride);
  std::ranges::stable_sort(ranked, std::greater{},
                           [&](std::size_t stride) { return fits[stride]; });

  std::set<std::size_t> strides{given.stride};
  if (const std::optional<std::size_t> period = evidence.period()) {
    strides.insert(ranked.front());
    if (*period < 2 * longest) strides.insert({*period, *period / 2});
    if (ranked.front() % 2 == 0) strides.insert(ranked.front() / 2);
  }
  std::erase_if(ranked, [&](std::size_t stride) { return bytes % stride != 0; });
  // A small file shows little at a distance, and is quickly tried.
  ranked.resize(std::min<std::size_t>(ranked.size(), bytes < 50'000 ? 32 : 6));
  strides.insert(ranked.begin(), ranked.end());
  for (const RawFormat& storage : storages_for(given)) {
    for (const Size size : common_frame_sizes) {
      const std::size_t row = row_bytes_at(storage, size.width);
      if (bytes == std::uint64_t{row} * size.height) strides.insert(row);
    }
    if (!given.size || !is_storage_given(storage, given)) continue;
    strides.insert(row_bytes_at(storage, given.size->width));
    add_strides_of(*given.size, storage, bytes, strides);
  }
  return strides;
}

/// A stride and a storage.
struct LikelyRows {
  RawFormat format;  ///< As wide as the stride allows, and with no height.
  std::uint64_t offset = 0;
  std::size_t padding = 0;
  double penalty = 0;
};

void add_rows(const InputFile& file, const RawOptions& given, std::uint64_t offset,
              std::size_t stride, std::vector<LikelyRows>& all) {
  const RowSamples samples(file, offset, stride);
  for (RawFormat format : storages_for(given)) {
    format.size.width = width_in(format, stride);
    format.padded_stride = stride;
    const std::optional<double> cost = samples.cost(format);
    if (!cost || format.size.width < min_side) continue;
    // Three channels predict one almost as well as its own neighbours do.
    double penalty = penalty_per_bit * *cost + (format.channels() == 3 ? 5 : 0);
    if ((file.size() - given.offset) % stride != 0 && samples.padding() < 4 &&
        !StoredRows{file, format, offset}.start_at_an_edge())
      penalty += 4;
    all.push_back({format, offset, samples.padding(), penalty});
  }
}

/// Likeliest first.
std::vector<LikelyRows> likely_rows(const InputFile& file, const RawOptions& given) {
  const std::uint64_t bytes = file.size() - given.offset;
  std::vector<LikelyRows> all;
  for (const std::size_t stride : strides_to_try(file, given)) {
    if (stride < shortest_stride || bytes / stride < RowSamples::least_rows) continue;
    add_rows(file, given, given.offset, stride, all);
    // The bytes that are left over may be a header.
    if (given.offset == 0 && bytes % stride != 0)
      add_rows(file, given, bytes % stride, stride, all);
  }
  std::ranges::stable_sort(all, {}, &LikelyRows::penalty);
  return all;
}

/// With their penalties.
std::map<int, double> widths_of(const LikelyRows& rows, std::uint64_t bytes,
                                const RawOptions& given) {
  const RawFormat& format = rows.format;
  const std::size_t stride = format.stride();
  const SampleGroup group = format.group();
  // A group's last bytes may be constant too.
  const int unpadded =
      std::min(format.size.width,
               width_in(format, stride - rows.padding + group.bytes * format.channels() - 1));
  const bool padded = unpadded < format.size.width;
  // A picture may have a blank column or two of its own.
  std::map<int, double> widths{{format.size.width, !padded ? 0 : rows.padding < 4 ? 2 : 4}};
  if (format.row_bytes() != stride) widths[format.size.width] += stride % 4 == 0 ? 1 : 6;
  if (padded) widths[unpadded] = is_aligned_row(row_bytes_at(format, unpadded), stride) ? 0 : 2;
  for (const Size size : common_frame_sizes) {
    if (is_aligned_row(row_bytes_at(format, size.width), stride) &&
        bytes % (stride * size.height) == 0)
      widths.emplace(size.width, 2.5);
  }
  if (given.size && are_rows_given(format, given)) {
    const std::size_t row = row_bytes_at(format, given.size->width);
    widths.emplace(given.size->width, given.stride > 0 || is_aligned_row(row, stride) ? 2 : 10);
  }
  return widths;
}

/// Those that divide the rows, and usual ones for a file with rows to spare.
std::set<int> heights_of(int width, std::uint64_t rows, const RawOptions& given) {
  std::set<int> heights;
  for (int height = std::max(16, width / 8); height <= 3 * width; ++height) {
    if (rows % height == 0) heights.insert(height);
  }
  if (rows <= max_side) heights.insert(static_cast<int>(rows));
  for (const Size size : common_frame_sizes) {
    if (size.width == width) heights.insert(size.height);
  }
  for (const Size shape : {Size{4, 3}, {16, 9}, {16, 10}, {3, 2}, {5, 4}}) {
    if (width * shape.height % shape.width == 0) heights.insert(width * shape.height / shape.width);
  }
  if (given.size && given.size->width == width) heights.insert(given.size->height);
  std::erase_if(heights, [&](int height) { return static_cast<std::uint64_t>(height) > rows; });
  return heights;
}

double size_penalty(Size size) {
  const auto is_common = [](Size one) { return std::ranges::count(common_frame_sizes, one) > 0; };
  if (is_common(size)) return 0;
  if (size.width % 2 == 0 && is_common({size.width / 2, size.height})) return 1;
  const double shape = std::log2(static_cast<double>(size.width) / size.height);
  return 2 + (size.width % 2) + (size.width % 4 == 0 ? 0 : 0.5) + (size.height % 2) +
         3 * std::max(0.0, shape - 1.5) + 3 * std::max(0.0, 0.2 - shape);
}

bool is_within_limits(const RawFormat& format) {
  const auto [least, most] = std::minmax(format.size.width, format.size.height);
  return least >= min_side && most <= max_side && format.size.area() <= max_pixels &&
         format.frame_bytes() < std::size_t{1} << 31;
}

/// Cuts rows of one width into frames.
class FrameCutter {
 public:
  /// Evidence takes reading, so it is for likely rows only.
  FrameCutter(const StoredRows& rows, const RawOptions& given, bool look)
      : rows_(rows), given_(given) {
    for (const int height : heights_of(rows.format.size.width, rows.count(), given))
      evidence_[height] = look ? rows.frame_evidence(height) : 0;
  }

  void add_layouts(double penalty, std::vector<LikelyLayout>& all) const {
    for (const auto& [height, evidence] : evidence_) {
      LikelyLayout layout{rows_.format, rows_.offset};
      layout.format.size.height = height;
      if (!is_within_limits(layout.format)) continue;
      const std::uint64_t spare_rows = rows_.count() % height;
      const bool several = rows_.count() >= 2 * static_cast<std::uint64_t>(height);
      layout.penalty = penalty + size_penalty(layout.format.size) + seams_inside(height) +
                       (several || spare_rows > height / 8U ? 5 * (1 - evidence) : 0);
      layout.as_given = are_rows_given(layout.format, given_) &&
                        given_.size.value_or(layout.format.size) == layout.format.size;
      const bool whole = spare_rows == 0 && rows_.offset == given_.offset &&
                         rows_.file.size() - rows_.offset <= rows_.count() * rows_.format.stride();
      layout.penalty += whole ? 0 : leftover_penalty;
      // A file that was cut short seldom ends with a whole row.
      if (spare_rows > 0 && (rows_.file.size() - given_.offset) % rows_.format.stride() == 0)
        layout.penalty += 2;
      // After a header, the frames end with the file.
      if (rows_.offset != given_.offset) {
        layout.offset += spare_rows * rows_.format.stride();
        if (spare_rows > height / 4U) continue;
      }
      all.push_back(layout);
    }
  }

 private:
  [[nodiscard]] double seams_inside(int height) const {
    double most = 0;
    for (const auto& [lower, evidence] : evidence_) {
      if (2 * lower <= height) most = std::max(most, evidence);
    }
    return 6 * most;
  }

  const StoredRows& rows_;
  const RawOptions& given_;
  std::map<int, double> evidence_;  ///< By height.
};

}  // namespace

std::vector<LikelyLayout> likely_layouts(const InputFile& file, const RawOptions& given) {
  if (given.offset >= file.size()) return {};
  constexpr int most_kept = 8;
  constexpr int most_looked_at = 3;
  std::vector<LikelyLayout> layouts;
  int seen = 0;
  int seen_as_given = 0;
  for (const LikelyRows& rows : likely_rows(file, given)) {
    const int place = are_rows_given(rows.format, given) ? seen_as_given++ : seen;
    ++seen;
    if (place >= most_kept) continue;
    log::debug("{}: {}, offset {}, has a penalty of {:.1f}", file.name(), to_string(rows.format),
               rows.offset, rows.penalty);
    for (const auto& [width, penalty] : widths_of(rows, file.size() - rows.offset, given)) {
      StoredRows stored{file, rows.format, rows.offset};
      stored.format.size.width = width;
      if (width < min_side) continue;
      FrameCutter(stored, given, place < most_looked_at)
          .add_layouts(rows.penalty + penalty, layouts);
    }
  }
  return layouts;
}

}  // namespace stereoscope
