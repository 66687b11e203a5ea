#include "rig/health/format_findings.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/log.hpp"
#include "image/unpack.hpp"
#include "rig/health/pictures.hpp"
#include "rig/health/row_period.hpp"

namespace stereoscope::health {
namespace {

using Bytes = std::span<const std::uint8_t>;

constexpr double roughness_of_noise = 1.4;

bool in_words(const RawFormat& format) { return format.bits > 8 && !is_packed(format.packing); }

RawFormat stored_as(RawFormat format, int bits, Packing packing) {
  format.padded_stride = format.stride();
  format.bits = bits;
  format.packing = packing;
  return format;
}

/// The format's whole words, whatever part of them it uses.
RawFormat as_words(const RawFormat& format) {
  return stored_as(format, 16, format.packing == Packing::msb ? Packing::none : format.packing);
}

/// As much of the frame as lies within the bytes and the stride.
RawView view_of(Bytes bytes, RawFormat format) {
  const auto groups = static_cast<int>(format.stride()) / format.group().bytes;
  format.size.width =
      std::min(format.size.width, groups * format.group().samples / format.channels());
  format.size.height =
      std::min(format.size.height, static_cast<int>(bytes.size() / format.stride()));
  return {bytes.data(), format};
}

/// The step to the next sample of the same colour over the spread of all, so near 0 for a picture
/// whatever its levels. A wrong packing spoils only some columns of each four, so each counts
/// apart.
double roughness(const RawView& frame) {
  constexpr int phases = 4;
  const int next = 2 * frame.format.channels();
  const int length = frame.format.size.width * frame.format.channels() - next;
  const int step = 2 * (frame.format.size.height / 128) + 1;
  // By column, then by row of a mosaic.
  std::array<std::array<double, 2>, phases> sums{};
  std::array<std::array<double, 2>, phases> counts{};
  const auto visit = [&](const auto& take) {
    for (int y = 0; y < frame.format.size.height; y += step) {
      for (int i = 0; i < length; ++i) take(i % phases, y & 1, read_sample(frame, i, y), i, y);
    }
  };
  visit([&](int phase, int row, int sample, int /*i*/, int /*y*/) {
    sums.at(phase).at(row) += sample;
    ++counts.at(phase).at(row);
  });
  std::array<double, phases> steps{};
  std::array<double, phases> spreads{};
  std::array<double, phases> levels{};
  visit([&](int phase, int row, int sample, int i, int y) {
    steps.at(phase) += std::abs(read_sample(frame, i + next, y) - sample);
    spreads.at(phase) += std::abs(sample - sums.at(phase).at(row) / counts.at(phase).at(row));
    levels.at(phase) += sample;
  });
  double sum = 0;
  for (int phase = 0; phase < phases; ++phase) {
    // Columns far darker than the rest hold only the low bits of their samples.
    const bool dead = spreads.at(phase) == 0 || 8 * levels.at(phase) < std::ranges::max(levels);
    sum += dead ? roughness_of_noise
                : std::min(roughness_of_noise, steps.at(phase) / spreads.at(phase));
  }
  return sum / phases;
}

/// The mean difference between samples this many rows apart.
double row_step(const RawView& frame, int rows) {
  const int length = frame.format.size.width * frame.format.channels();
  double sum = 0;
  double count = 0;
  for (int y = 0; y + rows < frame.format.size.height; y += frame.format.size.height / 128 + 1) {
    for (int i = 0; i < length; ++i)
      sum += std::abs(read_sample(frame, i, y) - read_sample(frame, i, y + rows));
    count += length;
  }
  return sum / std::max(count, 1.0);
}

/// Whether the samples themselves bear out the stride of `found`, which came from bytes alone.
bool straightens(Bytes bytes, const RawFormat& found, std::size_t declared) {
  RawFormat as_read = found;
  as_read.padded_stride = declared;
  const double step = row_step(view_of(bytes, found), 2);
  // Slanting stripes, such as a camera's test picture, stand upright at a stride just beside
  // theirs, or beside twice theirs. At other slopes they stay stripes, and prove as little.
  const auto beside = [&](std::size_t stride) {
    return std::max(found.stride(), stride) - std::min(found.stride(), stride) <= 4;
  };
  const auto upright = [&] {
    return row_step(view_of(bytes, found), 16) <=
           1.1 * step + 0.01 * row_step(view_of(bytes, as_read), 16);
  };
  const bool stripes =
      (beside(declared) && upright()) ||
      ((beside(declared) || beside(2 * declared)) &&
       coherence(small_levels(unpack(view_of(bytes, found)), found.white())) > 0.85);
  return !stripes && step < 0.95 * row_step(view_of(bytes, as_read), 2);
}

/// What the 16-bit words of a frame hold. Edge rows may carry a sensor's notes, and are left out.
class WordHistogram {
 public:
  WordHistogram(Bytes bytes, const RawFormat& format) : counts_(std::size_t{1} << 16) {
    const RawView frame = view_of(bytes, as_words(format));
    const int edge = std::min(4, frame.format.size.height / 4);
    const int length = frame.format.size.width * format.channels();
    for (int y = edge; y < frame.format.size.height - edge; ++y) {
      for (int i = 0; i < length; ++i) ++counts_[read_sample(frame, i, y)];
      total_ += length;
    }
  }

  template <typename Test>
  [[nodiscard]] double share(const Test& test) const {
    double passed = 0;
    for (int word = 0; word < std::ssize(counts_); ++word) passed += test(word) ? counts_[word] : 0;
    return passed / std::max(1.0, total_);
  }

  /// Apart from a few hot pixels.
  [[nodiscard]] int largest() const {
    int word = static_cast<int>(counts_.size()) - 1;
    for (double above = counts_[word]; word > 0 && above <= total_ * 1e-4;)
      above += counts_[--word];
    return word;
  }

  /// The even depth that holds them.
  [[nodiscard]] int bits() const {
    const auto width = static_cast<int>(std::bit_width(static_cast<unsigned>(largest())));
    return std::max(10, width + width % 2);
  }

 private:
  std::vector<int> counts_;
  double total_ = 0;
};

std::string options_for(const RawFormat& format) {
  return fmt::format("--bits {} --packing {}", format.bits, name_of(format.packing));
}

std::string remedy_for(const std::string& options, FormatSource from) {
  if (from == FormatSource::options) return fmt::format("Give {}.", options);
  return fmt::format(
      "The {} states the layout wrongly. {}", from == FormatSource::header ? "file" : "camera",
      from == FormatSource::header
          ? fmt::format("Save its samples with no header and give {}.", options)
          : fmt::format(
                "Try another --pixel-format or --region; a file of its bytes would need {}.",
                options));
}

/// For depth and alignment, which the options can set for a file with a header too.
std::string depth_remedy(const std::string& options, FormatSource from) {
  const bool can_set = from != FormatSource::camera || options.ends_with("msb");
  return can_set ? fmt::format("Give {}.", from == FormatSource::camera ? "--packing msb" : options)
                 : remedy_for(options, from);
}

std::optional<Finding> judge_overflow(const WordHistogram& words, const RawFormat& format,
                                      FormatSource from) {
  const double over = words.share([&](int word) { return word >> format.bits != 0; });
  if (over < 0.002) return std::nullopt;
  const std::string evidence =
      fmt::format("{:.1f}% of the samples are too large for {} bits, up to {}", 100 * over,
                  format.bits, words.largest());
  // Below a high-aligned sample come zeros, or its top bits again.
  const int spare = (1 << (16 - format.bits)) - 1;
  const double filled = words.share(
      [&](int word) { return (word & spare) == 0 || (word & spare) == word >> format.bits; });
  if (words.bits() == 16 && filled > 0.99 && format.packing == Packing::none) {
    return Finding{Code::wrong_packing, evidence + ", and their low bits are unused.",
                   depth_remedy(options_for(stored_as(format, format.bits, Packing::msb)), from)};
  }
  return Finding{Code::wrong_bit_depth, evidence + '.',
                 depth_remedy(fmt::format("--bits {}", words.bits()), from)};
}

std::optional<Finding> judge_depth(Bytes bytes, const RawFormat& format, FormatSource from) {
  if (!in_words(format)) return std::nullopt;
  const WordHistogram words(bytes, format);
  const bool high_aligned = format.packing == Packing::msb;
  if (auto finding = high_aligned ? std::nullopt : judge_overflow(words, format, from))
    return finding;
  const int declared =
      high_aligned ? 16 : static_cast<int>(std::bit_width(static_cast<unsigned>(format.white())));
  const int unused = declared - words.bits();
  // A dark scene leaves the top bits unused too, but seldom stops just short of a power of two.
  const bool at_ceiling = words.largest() > 0.9 * (1 << words.bits());
  const bool shows_scene = roughness(view_of(bytes, as_words(format))) < 0.6;
  const bool low_bit_used = words.share([](int word) { return word % 2 == 1; }) > 0.1;
  const bool too_dark = shows_scene && (unused >= 4 || (declared == 16 && low_bit_used));
  if (unused < 2 || !(at_ceiling || too_dark)) return std::nullopt;
  if (high_aligned) {
    const int spare = (1 << (16 - format.bits)) - 1;
    if (!at_ceiling && words.share([&](int word) { return (word & spare) != 0; }) < 0.1)
      return std::nullopt;
    return Finding{
        Code::wrong_packing,
        fmt::format("no 16-bit value is above {}, so the samples lie in its low bits.",
                    words.largest()),
        fmt::format("Give {}.", options_for(stored_as(format, words.bits(), Packing::none)))};
  }
  return Finding{Code::wrong_bit_depth,
                 fmt::format("the samples reach only {} of a possible {}, which fits in {} bits.",
                             words.largest(), format.white(), words.bits()),
                 depth_remedy(fmt::format("--bits {}", words.bits()), from) +
                     (at_ceiling ? "" : " If the bit depth is right, raise the exposure.")};
}

/// Bytes read as words make a fair picture too, but real words are never smooth byte by byte.
bool holds_bytes(Bytes bytes, const RawFormat& format, double as_declared) {
  const bool widened =
      WordHistogram(bytes, format).share([](int word) { return word >> 8 == (word & 255); }) > 0.9;
  return !widened && roughness(view_of(bytes, stored_as(format, 8, Packing::none))) <
                         std::min(0.5, as_declared);
}

struct Storage {
  RawFormat format;
  double roughness;
  double declared_roughness;
};

std::optional<Storage> better_storage(Bytes bytes, const RawFormat& format, FormatSource from) {
  using enum Packing;
  const RawFormat declared = in_words(format) ? as_words(format) : format;
  const double as_declared = roughness(view_of(bytes, declared));
  // The two depths of GigE packing differ only in bits too low to judge.
  const int gige_bits = format.bits == 10 ? 10 : 12;
  std::optional<Storage> best;
  for (const auto& [bits, packing] : {std::pair{8, none},
                                      {16, none},
                                      {16, big_endian},
                                      {12, pfnc},
                                      {12, mipi},
                                      {gige_bits, gige},
                                      {10, pfnc},
                                      {10, mipi}}) {
    const RawFormat other = stored_as(format, bits, packing);
    if (from != FormatSource::options && other.row_bytes() != format.row_bytes()) continue;
    const double rough = roughness(view_of(bytes, other));
    const bool better = rough < std::min(0.7, 0.6 * as_declared) ||
                        (bits == 8 && in_words(format) && holds_bytes(bytes, format, as_declared));
    if (better && (!best || rough < best->roughness)) best = {other, rough, as_declared};
  }
  log::debug("roughness as declared: {:.3f}", as_declared);
  return best;
}

Finding storage_finding(Bytes bytes, Storage better, const RawFormat& declared, FormatSource from) {
  RawFormat& format = better.format;
  if (in_words(format)) {
    const int needed = WordHistogram(bytes, format).bits();
    const bool depth_known = in_words(declared) && declared.bits < 16;
    const bool high_aligned = depth_known && needed == 16 && format.packing == Packing::none;
    format.bits = high_aligned ? declared.bits : std::max(needed, depth_known ? declared.bits : 0);
    if (high_aligned) format.packing = Packing::msb;
  }
  const bool depth_only = format.packing == declared.packing;
  return {depth_only ? Code::wrong_bit_depth : Code::wrong_packing,
          fmt::format("the picture is much noisier when read with {} than with {}. Neighbouring "
                      "pixels differ by {:.0f}% of its contrast, against {:.0f}%.",
                      options_for(declared), options_for(format), 100 * better.declared_roughness,
                      100 * better.roughness),
          remedy_for(options_for(format), from)};
}

Finding stride_finding(const RowPeriod& period, const RawFormat& format, std::size_t declared,
                       FormatSource from) {
  const std::size_t stride = period.stride;
  const std::size_t pixel_group = format.group().bytes * format.channels();
  const std::size_t width = stride * format.group().samples / pixel_group;
  std::string options = fmt::format("--stride {}", stride);
  if (stride < format.row_bytes()) {
    options = fmt::format("a --size that is {} wide, with {}", width, options);
  } else if (stride > format.row_bytes() && stride % pixel_group == 0) {
    options += fmt::format(", or a --size that is {} wide if the rows have no padding", width);
  }
  return {
      Code::wrong_stride,
      fmt::format(
          "rows are {} bytes apart, not {}. With that stride, neighbouring rows are {:.0f}% alike, "
          "against {:.0f}% now.",
          stride, declared, 100 * period.likeness, 100 * period.declared_likeness),
      remedy_for(options, from)};
}

}  // namespace

Findings judge_format(Bytes bytes, const RawFormat& format, FormatSource from) {
  constexpr int least_side = 32;
  if (format.size.width < least_side || bytes.size() / format.stride() < least_side) return {};
  std::optional<RowPeriod> period = other_row_period(bytes, format.stride());
  RawFormat aligned = format;
  if (period) aligned.padded_stride = period->stride;
  std::optional<Storage> storage = better_storage(bytes, aligned, from);
  if (period && !straightens(bytes, storage ? storage->format : aligned, format.stride())) {
    period.reset();
    storage = better_storage(bytes, format, from);
  }
  Findings found;
  if (storage) {
    found.push_back(storage_finding(bytes, *storage, format, from));
    aligned = storage->format;
  }
  // Rows with no padding follow the storage.
  const bool explained = storage && format.stride() == format.row_bytes() && period &&
                         period->stride == aligned.row_bytes();
  if (period && !explained)
    found.push_back(stride_finding(*period, aligned, format.stride(), from));
  if (found.empty()) append(found, judge_depth(bytes, format, from));
  return found;
}

}  // namespace stereoscope::health
