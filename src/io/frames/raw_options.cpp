#include "io/frames/raw_options.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "io/frames/interleaved_format.hpp"

namespace stereoscope {
namespace {

std::optional<int> valid_bits(std::string_view digits) {
  const std::optional<int> bits = parse_number<int>(digits);
  return bits && *bits >= 8 && *bits <= 16 ? bits : std::nullopt;
}

/// From "12bit", "12bits", "12bpp", or "12" with "bit" as the next word.
std::optional<int> bits_in(std::string_view word, std::string_view next) {
  for (const std::string_view unit : {"bit", "bits", "bpp"}) {
    if (word.ends_with(unit)) return valid_bits(word.substr(0, word.size() - unit.size()));
    if (next == unit) return valid_bits(word);
  }
  return std::nullopt;
}

void read_word(std::string_view as_written, std::string_view next, RawOptions& options) {
  const std::string word = to_lower(as_written);
  const std::optional<Pattern> pattern = from_name<Pattern>(word.substr(0, 4));
  const std::optional<Size> size = parse_size(word);
  const std::optional<Packing> packing = from_name<Packing>(word);
  // Smaller ones are more often a chessboard's corners.
  constexpr int least_side = 16;
  if (size && size->width >= least_side && size->height >= least_side) {
    options.size = size;
  } else if (const std::optional<int> bits = bits_in(word, to_lower(next))) {
    options.bits = bits;
  } else if (pattern && *pattern != Pattern::rgb && word.size() == 4) {
    options.pattern = pattern;
  } else if (pattern && is_mosaic(*pattern) && valid_bits(word.substr(4))) {
    options.pattern = pattern;
    options.bits = valid_bits(word.substr(4));
  } else if (is_one_of(word, "raw8 raw10 raw12 raw14 raw16")) {
    // Alone, this may be a frame's number.
    if (options.size) options.bits = valid_bits(word.substr(3));
  } else if (packing && is_packed(*packing)) {
    options.packing = packing;
  } else if (const std::optional<PixelFormat> format = pixel_format_named(as_written);
             format && word.size() > 3 && format->pattern != Pattern::rgb) {
    options.pattern = format->pattern;
    options.bits = format->bits;
    if (format->packing != Packing::none) options.packing = format->packing;
  }
}

}  // namespace

RawOptions options_in_name(std::string_view file_name) {
  RawOptions options;
  const std::vector<std::string_view> words = split(file_name, "_-. ,()[]");
  for (std::size_t i = 0; i < words.size(); ++i) {
    read_word(words[i], i + 1 < words.size() ? words[i + 1] : "", options);
  }
  const auto says = [&](std::string_view word) {
    return std::ranges::count(words, word, to_lower) > 0;
  };
  // Alone, these may be a frame's number.
  if (options.size && !options.pattern && (says("rgb8") || says("rgb24"))) {
    options.pattern = Pattern::rgb;
    options.bits = 8;
  }
  if (!options.packing && options.bits != 8 &&
      (says("bigendian") || (says("big") && says("endian"))))
    options.packing = Packing::big_endian;
  for (const std::string_view word : words) {
    const std::optional<PixelFormat> format = interleaved_format_named(word);
    if (!format) continue;
    options.bits = format->bits;
    if (format->packing != Packing::none) options.packing = format->packing;
    // The name has one eye's size.
    if (options.size) options.size->width = 2 * std::min(options.size->width, max_side);
    break;
  }
  return options;
}

}  // namespace stereoscope
