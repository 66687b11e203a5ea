#include "io/frames/format_choice.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "image/unpack.hpp"
#include "io/frames/interleaved_format.hpp"
#include "io/guess/likely_patterns.hpp"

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

RawOptions with_defaults(RawOptions given, const RawOptions& named) {
  if (!given.size) given.size = named.size;
  if (!given.pattern) given.pattern = named.pattern;
  if (!given.packing && (!given.bits || given.bits == named.bits)) given.packing = named.packing;
  if (!given.bits) given.bits = named.bits;
  return given;
}

RawFormat with_depth(RawFormat format, const RawOptions& options, const std::string& name) {
  if (options.size && *options.size != format.size) {
    throw Error({.option = "size"}, "{} says it is {}, not {}. Leave out --size.", name,
                to_string(format.size), to_string(*options.size));
  }
  if (options.stride > 0 || options.offset > 0 ||
      is_packed(options.packing.value_or(Packing::none))) {
    throw Error(
        "{} has a header that gives its layout. Leave out --stride, --offset and --packing.", name);
  }
  // Some writers copy a camera's words into a file that says they have the other byte order.
  if (format.bits > 8 &&
      (options.packing == Packing::big_endian || options.packing == Packing::none))
    format.packing = *options.packing;
  if (!options.bits || options.bits == format.bits) return format;
  if (format.bits == 8)
    throw Error({.option = "bits"}, "{} has 8 bits a sample, not {}. Leave out --bits.", name,
                *options.bits);
  const bool top_aligned = options.packing == Packing::msb;
  format.bits = top_aligned ? 16 : std::max(9, *options.bits);
  format.white_level = !top_aligned && options.bits == 8 ? 255 : 0;
  if (top_aligned && format.packing == Packing::none && options.bits > 8) {
    format.bits = *options.bits;
    format.packing = Packing::msb;
  }
  return format;
}

void warn_of_wrong_depth(const RawView& frame, bool bits_given, const std::string& name) {
  if (frame.format.bits == 8) return;
  const int largest = largest_sample(frame);
  const int needed =
      std::max(10, static_cast<int>(round_up(std::bit_width(static_cast<unsigned>(largest)), 2)));
  if (largest >> frame.format.bits != 0) {
    log::warn(
        "{} holds samples up to {}, too large for {} bits. Try --bits {}, --packing msb or "
        "--packing {}.",
        name, largest, frame.format.bits, needed,
        frame.format.packing == Packing::big_endian ? "none" : "big-endian");
  } else if (!bits_given && frame.format.bits == 16 && needed < 16 && largest > 0) {
    log::warn("{} holds no sample above {}, and will look dark. If it has {} bits, give --bits {}.",
              name, largest, needed, needed);
  }
}

void warn_if_mosaic(const RawView& frame, const std::string& name) {
  if (!looks_like_mosaic(frame)) return;
  const Pattern best =
      frame.format.channels() == 1 ? likely_patterns(frame).front() : Pattern::mono;
  log::warn("{} looks like a Bayer mosaic, and is shown as mono. {}", name,
            is_mosaic(best)
                ? fmt::format("The best guess is --bayer {}, or {} if that swaps red and blue.",
                              name_of(best), name_of(red_blue_twin(best)))
                : "Give --bayer rggb, bggr, grbg or gbrg.");
}

void log_assumptions(const RawOptions& given, const RawOptions& named, const RawFormat& format,
                     bool headerless, const std::filesystem::path& file) {
  std::vector<std::string> assumed;
  if (headerless && !given.size) assumed.push_back(to_string(format.size));
  if (!given.bits && named.bits == format.bits)
    assumed.push_back(fmt::format("{} bits", format.bits));
  if (!given.packing && named.packing == format.packing)
    assumed.emplace_back(name_of(format.packing));
  if (!given.pattern && named.pattern == format.pattern)
    assumed.emplace_back(name_of(format.pattern));
  if (headerless && !given.size && !given.bits && !named.bits)
    log::info("{}: assuming {} bits; --bits gives another depth", file.string(), format.bits);
  if (!assumed.empty())
    log::info("{}: assuming {} from its name", file.string(), join(assumed, ", "));
}

void refuse_other_colours(const std::filesystem::path& file) {
  constexpr std::string_view others =
      "bgr8 bgr24 bgra bgra8 rgba rgba8 rgb565 yuyv yuy2 uyvy nv12 nv21 nv16 i420 yv12 yuv420 "
      "yuv420p yuv422 yuv422p yuv444 yuv444p";
  const std::string name = to_lower(file.filename().string());
  for (const std::string_view word : split(name, "_-. ,()[]")) {
    if (!is_one_of(word, others)) continue;
    throw Error(
        {.option = "pixel-format"},
        "{} is {} by its name, which is not read. Convert it to PNG with ffmpeg; if the name is "
        "wrong, give --pixel-format.",
        file.string(), word);
  }
  if (name.ends_with(".yuv"))
    log::warn("{} may be YUV, but is read as one plane. --bayer mono confirms that.",
              file.string());
}

bool overrules_difference(const RawOptions& given, const RawOptions& one, const RawOptions& other) {
  const auto differs = [&](auto field) {
    return given.*field && one.*field && other.*field && one.*field != other.*field;
  };
  return differs(&RawOptions::size) || differs(&RawOptions::pattern) ||
         differs(&RawOptions::bits) || differs(&RawOptions::packing);
}

bool looks_like_mosaic(const RawView& frame) {
  // In a picture the nearest pixel is the most alike; in a mosaic, the next but one.
  const int channels = frame.format.channels();
  const auto at = [&](int x, int y) { return read_sample(frame, x * channels + channels / 2, y); };
  double near = 0;
  double far = 0;
  for (int y = 0; y + 2 < frame.format.size.height; y += 3) {
    for (int x = 0; x + 2 < frame.format.size.width; x += 3) {
      near += std::abs(at(x, y) - at(x + 1, y)) + std::abs(at(x, y) - at(x, y + 1));
      far += std::abs(at(x, y) - at(x + 2, y)) + std::abs(at(x, y) - at(x, y + 2));
    }
  }
  return near > 1.05 * far;
}

bool looks_like_words(const RawView& frame) {
  // Four bytes on is the same half of the same colour.
  constexpr std::size_t step = 4;
  std::array<double, 2> roughness{};
  for (int y = 0; y < frame.format.size.height; ++y) {
    const std::uint8_t* row = frame.row(y);
    for (std::size_t i = step; i < frame.format.row_bytes(); ++i)
      roughness.at(i % 2) += std::abs(row[i] - row[i - step]);
  }
  const auto [smooth, noisy] = std::minmax(roughness[0], roughness[1]);
  return noisy > 6 * smooth && noisy > 4 * static_cast<double>(frame.format.size.area());
}

int largest_sample(const RawView& frame) {
  int largest = 0;
  for (int y = 0; y < frame.format.size.height; ++y) {
    for (int i = 0; i < frame.format.size.width * frame.format.channels(); ++i) {
      largest = std::max(largest, read_sample(frame, i, y));
    }
  }
  return largest;
}

bool has_equal_channels(const RawView& colour_frame) {
  for (int y = 0; y < colour_frame.format.size.height; ++y) {
    for (int i = 0; i < 3 * colour_frame.format.size.width; i += 3) {
      const int red = read_sample(colour_frame, i, y);
      if (red != read_sample(colour_frame, i + 1, y) || red != read_sample(colour_frame, i + 2, y))
        return false;
    }
  }
  return true;
}

}  // namespace stereoscope
