#include "io/guess/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "image/unpack.hpp"
#include "io/guess/layouts.hpp"
#include "io/guess/likely_patterns.hpp"
#include "io/guess/site_contrast.hpp"
#include "io/guess/stored_rows.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t most_readings = 6;
constexpr double clearly_better = 8;

using RankedReadings = std::multimap<double, Reading>;

Reading reading_of(const LikelyLayout& layout, std::uint64_t file_bytes) {
  Reading reading{layout.format, layout.offset};
  RawFormat& format = reading.format;
  // A pfnc row that ends in mid-byte needs its stride said.
  if (format.stride() == format.row_bytes() &&
      (format.packing != Packing::pfnc || format.size.width % format.group().samples == 0))
    format.padded_stride = 0;
  const std::uint64_t bytes = file_bytes - layout.offset;
  reading.frames = (bytes + format.frame_bytes() - format.used_bytes()) / format.frame_bytes();
  reading.leftover_bytes = bytes - std::min(bytes, reading.frames * format.frame_bytes());
  reading.as_given = layout.as_given;
  return reading;
}

/// Bands of rows from all over the file, as one frame.
class Bands {
 public:
  Bands(const InputFile& file, const Reading& reading) : format_(reading.format) {
    constexpr int most_bands = 12;
    const int height = format_.size.height;
    // The outer rows may carry a sensor's notes.
    const int margin = height >= 64 ? 8 : 0;
    const int band = std::min(SiteContrast::block_side, height & ~1);
    const int count = std::min(most_bands, (height - 2 * margin) / band);
    for (int i = 0; i < count; ++i) {
      const std::uint64_t frame = reading.frames * i / count;
      const int top = margin + ((height - 2 * margin) * i / count & ~1);
      const std::vector<std::uint8_t> rows =
          StoredRows{file, format_, reading.offset}.bytes(frame * height + top, band);
      bytes_.insert(bytes_.end(), rows.begin(), rows.end());
    }
    format_.size.height = count * band;
  }

  [[nodiscard]] RawView view() const { return {bytes_.data(), format_}; }

  /// Those that are set in any sample.
  [[nodiscard]] unsigned used_bits() const {
    const RawView frame = view();
    const int samples = format_.size.width * format_.channels();
    int used = 0;
    for (int y = 0; y < format_.size.height; ++y) {
      for (int i = 0; i < samples; ++i) used |= read_sample(frame, i, y);
    }
    return static_cast<unsigned>(used);
  }

 private:
  RawFormat format_;
  std::vector<std::uint8_t> bytes_;
};

/// The depths that 16-bit words may have, with their penalties.
std::vector<std::pair<RawFormat, double>> depths_of(RawFormat format, const Bands& bands,
                                                    const RawOptions& given) {
  if (format.bits != 16) return {{format, 0}};
  const unsigned used = bands.used_bits();
  const int highest = std::max(10, static_cast<int>(round_up(std::bit_width(used), 2)));
  const int spare = std::min(std::countr_zero(used), 8) & ~1;
  const bool at_top = format.packing == Packing::none &&
                      (given.packing ? given.packing == Packing::msb
                                     : highest > given.bits.value_or(15) && spare > 0);
  const auto with = [&](int bits) {
    format.bits = bits;
    if (at_top && bits < 16) format.packing = Packing::msb;
    return format;
  };
  if (given.bits > 8) return {{with(*given.bits), 0}};
  if (at_top) return {{with(spare == 8 ? 16 : 16 - spare), 0}};
  // A dark picture does not reach its top bits.
  if (highest == 16) return {{format, 0}};
  std::vector<std::pair<RawFormat, double>> depths{{with(highest), 0}, {with(highest + 2), 5}};
  if (spare > 0 && spare < 8 && format.packing == Packing::none && !given.packing) {
    format.packing = Packing::msb;
    // Samples of fewer than 8 bits are rare.
    depths.back() = {with(16 - spare), highest - spare < 8 ? -1.0 : 2.0};
  }
  return depths;
}

/// With their penalties.
std::vector<std::pair<Pattern, double>> patterns_of(const Bands& bands, const RawOptions& given) {
  if (given.pattern || bands.view().format.channels() == 3)
    return {{given.pattern.value_or(Pattern::rgb), 0}};
  const std::vector<Pattern> likely = likely_patterns(bands.view());
  const double stripes = has_column_stripes(bands.view()) ? 6 : 0;
  return transformed(likely, [&](Pattern pattern) {
    const bool best = pattern == likely[0] || pattern == red_blue_twin(likely[0]);
    return std::pair(pattern, stripes + (best ? 0 : pattern == Pattern::mono ? 4.5 : 4.75));
  });
}

void keep_likeliest(std::vector<LikelyLayout>& layouts, GivenOptions trust) {
  std::ranges::stable_sort(layouts, {}, &LikelyLayout::penalty);
  const auto best_given = std::ranges::find_if(layouts, &LikelyLayout::as_given);
  const double bar = best_given == layouts.end() ? std::numeric_limits<double>::infinity()
                                                 : best_given->penalty - clearly_better;
  std::erase_if(layouts, [&](const LikelyLayout& layout) {
    return !layout.as_given && (trust == GivenOptions::kept || layout.penalty > bar);
  });
  layouts.resize(std::min(layouts.size(), most_readings));
}

}  // namespace

RawOptions Reading::options() const {
  return {format.size,
          format.pattern,
          format.bits,
          format.packing == Packing::none ? std::nullopt : std::optional(format.packing),
          format.padded_stride,
          offset};
}

std::string Reading::flags() const {
  std::string text = fmt::format("--size {} --bits {}", to_string(format.size), format.bits);
  if (format.packing != Packing::none)
    text += fmt::format(" --packing {}", name_of(format.packing));
  if (format.padded_stride > 0) text += fmt::format(" --stride {}", format.padded_stride);
  if (offset > 0) text += fmt::format(" --offset {}", offset);
  return text + fmt::format(" --bayer {}", name_of(format.pattern));
}

std::vector<Reading> guess_readings(const InputFile& file, const RawOptions& given,
                                    GivenOptions trust) {
  std::vector<LikelyLayout> layouts = likely_layouts(file, given);
  keep_likeliest(layouts, trust);
  RankedReadings ranked;
  for (const LikelyLayout& layout : layouts) {
    if (ranked.size() >= most_readings &&
        std::next(ranked.begin(), most_readings - 1)->first <= layout.penalty)
      break;
    Reading reading = reading_of(layout, file.size());
    const Bands bands(file, reading);
    const auto patterns = patterns_of(bands, given);
    for (const auto& [format, depth_penalty] :
         depths_of(reading.format, bands, layout.as_given ? given : RawOptions{})) {
      reading.format = format;
      for (const auto& [pattern, pattern_penalty] : patterns) {
        reading.format.pattern = pattern;
        ranked.emplace(layout.penalty + depth_penalty + pattern_penalty, reading);
      }
    }
  }
  std::vector<Reading> readings = transformed(ranked, &RankedReadings::value_type::second);
  readings.resize(std::min(readings.size(), most_readings));
  return readings;
}

std::string describe_guesses(const std::vector<Reading>& readings) {
  constexpr std::size_t most_listed = 3;
  std::vector<std::string> listed;
  for (auto reading = readings.begin(); reading != readings.end(); ++reading) {
    const auto differs_in_pattern_only = [&](Reading earlier) {
      earlier.format.pattern = reading->format.pattern;
      return earlier.format == reading->format && earlier.offset == reading->offset;
    };
    if (listed.size() < most_listed &&
        std::none_of(readings.begin(), reading, differs_in_pattern_only))
      listed.push_back(reading->flags());
  }
  if (listed.empty()) return {};
  std::string text = fmt::format(" Best guesses at what would fit: {}.", join(listed, "; "));
  const Pattern first = readings[0].format.pattern;
  if (readings.size() > 1 && is_mosaic(first) && readings[1].format.pattern == red_blue_twin(first))
    text += fmt::format(" If red and blue are then swapped, give --bayer {}.",
                        name_of(red_blue_twin(first)));
  return text;
}

}  // namespace stereoscope
