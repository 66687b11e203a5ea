#include "io/guess/row_samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <utility>

#include "image/unpack.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t piece_count = 256;
constexpr std::size_t longest_piece = 72;
/// Whole 2x2 cells in every storage.
constexpr std::size_t whole_cells = 60;
constexpr std::size_t widest_padding = 512;

struct Neighbour {
  int across;
  int up;
};

constexpr int neighbour_count = 12;
constexpr int reach = 4;
using Neighbours = std::array<Neighbour, neighbour_count>;
// clang-format off
// The first has the sample's colour, and the rest count as differences from it.
constexpr Neighbours in_one_channel{
    {{-2, 0}, {-1, 0}, {-2, 1}, {-1, 1}, {0, 1}, {1, 1}, {2, 1}, {-2, 2}, {0, 2}, {2, 2}, {-3, 0}, {-4, 0}}};
constexpr Neighbours in_three_channels{
    {{-3, 0}, {-1, 0}, {-4, 0}, {0, 1}, {-1, 1}, {-3, 1}, {-4, 1}, {3, 1}, {2, 1}, {0, 2}, {-3, 2}, {-1, 2}}};

// clang-format on

/// A piece's samples.
struct Decoded {
  std::array<std::vector<int>, 3> rows;
  bool odd_row = false;
};

/// Samples that were scaled up from 8 bits leave gaps, which are not noise. This closes them, and
/// gives the bits that it takes to list the levels.
double close_gaps(std::vector<Decoded>& pieces, int bits) {
  std::vector<int> rank(std::size_t{1} << bits);
  for (const Decoded& piece : pieces) {
    for (const std::vector<int>& row : piece.rows) {
      for (const int sample : row) rank[sample] = 1;
    }
  }
  int levels = 0;
  for (int& used : rank) levels += std::exchange(used, levels);
  if (bits == 8 || levels > 256) return 0;
  for (Decoded& piece : pieces) {
    for (std::vector<int>& row : piece.rows) {
      for (int& sample : row) sample = rank[sample];
    }
  }
  return levels;
}

/// Calls `use(site, neighbours, sample)` for each sample that has all its neighbours. The first
/// neighbour is taken off the rest, and a constant stands in its place.
template <typename Use>
void for_each_sample(const std::vector<Decoded>& pieces, int channels, const Use& use) {
  const Neighbours& neighbours = channels == 3 ? in_three_channels : in_one_channel;
  for (const Decoded& piece : pieces) {
    for (int x = reach; x + reach <= std::ssize(piece.rows[0]); ++x) {
      const int base = piece.rows[0][x + neighbours[0].across];
      cv::Vec<double, neighbour_count> known(1);
      for (int i = 1; i < neighbour_count; ++i)
        known[i] = piece.rows[neighbours[i].up][x + neighbours[i].across] - base;
      use(channels == 3 ? x % 3 : x % 2 + (piece.odd_row ? 2 : 0), known, piece.rows[0][x] - base);
    }
  }
}

/// The bits a sample that are left after a least-squares prediction for each site of the mosaic.
std::optional<double> residual_bits(const std::vector<Decoded>& pieces, int channels) {
  using Vector = cv::Vec<double, neighbour_count>;
  using Matrix = cv::Matx<double, neighbour_count, neighbour_count>;
  std::array<Matrix, 4> products;
  products.fill(Matrix::eye());
  std::array<Vector, 4> weights{};
  for_each_sample(pieces, channels, [&](int site, const Vector& known, int sample) {
    for (int i = 0; i < neighbour_count; ++i) {
      weights[site][i] += known[i] * sample;
      for (int j = 0; j < neighbour_count; ++j) products[site](i, j) += known[i] * known[j];
    }
  });
  for (std::size_t site = 0; site < weights.size(); ++site)
    weights[site] = products[site].solve(weights[site], cv::DECOMP_CHOLESKY);

  // One code serves all sites, so a storage that mixes high and low bytes pays for it.
  std::array<double, 18> by_length{};
  double count = 0;
  for_each_sample(pieces, channels, [&](int site, const Vector& known, int sample) {
    const double error = std::min(std::abs(sample - weights[site].dot(known)), 65535.0);
    ++by_length.at(std::bit_width(static_cast<unsigned>(std::lround(error))));
    ++count;
  });
  if (count == 0) return std::nullopt;
  double bits = 0;
  for (std::size_t length = 0; length < by_length.size(); ++length) {
    const double share = by_length[length] / count;
    if (share > 0) bits += share * (static_cast<double>(length) - std::log2(share));
  }
  return bits;
}

std::size_t constant_tail(const InputFile& file, std::uint64_t offset, std::size_t stride) {
  constexpr std::uint64_t rows_compared = 48;
  const std::uint64_t rows = (file.size() - offset) / stride;
  const std::size_t most = std::min(widest_padding, stride / 2);
  std::size_t tail = most;
  bool constant_start = true;
  std::string first;
  for (std::uint64_t i = 0; i < rows_compared && tail > 0; ++i) {
    // A row's end, and the start of the next.
    const std::uint64_t row = 1 + i * (rows - 1) / rows_compared;
    const std::string bytes = file.read_some(offset + row * stride - most, most + 4);
    if (i == 0) first = bytes;
    std::size_t same = 0;
    while (same < tail && bytes[most - 1 - same] == first[most - 1 - same]) ++same;
    tail = same;
    constant_start = constant_start && bytes.substr(most) == first.substr(most);
  }
  return constant_start || tail == most ? 0 : tail;
}

}  // namespace

RowSamples::RowSamples(const InputFile& file, std::uint64_t offset, std::size_t stride)
    : padding_(constant_tail(file, offset, stride)) {
  const std::uint64_t bytes = file.size() - offset;
  // Padding that is not constant cannot be seen, so the pieces keep away from the rows' ends.
  const std::size_t usable = stride - std::max(padding_, std::min<std::size_t>(stride / 16, 128));
  piece_bytes_ = std::min(longest_piece, usable);
  for (std::size_t i = 0; i < piece_count; ++i) {
    // Steps of the golden ratio, which no stride keeps in one column.
    const double share = std::fmod((static_cast<double>(i) + 0.5) * std::numbers::phi, 1);
    const auto place = static_cast<std::uint64_t>(share * static_cast<double>(bytes));
    const std::uint64_t row = std::clamp<std::uint64_t>(place / stride, 2, bytes / stride - 1);
    const std::size_t column = std::min<std::size_t>(place % stride, usable - piece_bytes_);
    Piece& piece = pieces_.emplace_back(Piece{{}, column % whole_cells, row % 2 == 1});
    for (std::size_t up = 0; up < piece.rows.size(); ++up) {
      piece.rows.at(up) = file.read_some(offset + (row - up) * stride + column - piece.start,
                                         piece.start + piece_bytes_);
    }
  }
}

std::optional<double> RowSamples::cost(const RawFormat& storage) const {
  const SampleGroup group = storage.group();
  const int channels = storage.channels();
  // The fewest groups after which the sites repeat.
  const int cell = channels == 3 ? 3 : 1 + group.samples % 2;
  const int length = static_cast<int>(piece_bytes_) / group.bytes * group.samples;
  const bool has_unused_bits = storage.packing == Packing::gige && storage.bits == 10;
  std::vector<Decoded> decoded;
  for (const Piece& piece : pieces_) {
    const int first_group = static_cast<int>(piece.start) / (cell * group.bytes) * cell;
    Decoded& made = decoded.emplace_back(Decoded{{}, piece.odd_row});
    for (std::size_t up = 0; up < piece.rows.size(); ++up) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(piece.rows.at(up).data()) +
                          first_group * group.bytes;
      if (has_unused_bits && (bytes[1] & 0xCC) != 0) return std::nullopt;
      made.rows.at(up).resize(length);
      for (int x = 0; x < length; ++x)
        made.rows.at(up)[x] = read_sample(bytes, x, storage.bits, storage.packing);
    }
  }
  // Low bits that are never set cost nothing.
  unsigned used_bits = 1U << 8;
  for (const Decoded& piece : decoded) {
    for (const int sample : piece.rows[0]) used_bits |= static_cast<unsigned>(sample);
  }
  for (Decoded& piece : decoded) {
    for (std::vector<int>& row : piece.rows) {
      for (int& sample : row) sample >>= std::countr_zero(used_bits);
    }
  }
  const double list_bits = close_gaps(decoded, storage.bits);
  const std::optional<double> bits = residual_bits(decoded, channels);
  if (!bits) return std::nullopt;
  return *bits * group.samples / group.bytes +
         list_bits / static_cast<double>(piece_count * piece_bytes_);
}

}  // namespace stereoscope
