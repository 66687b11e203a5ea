#include "io/frames/interleaved_format.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/text.hpp"
#include "image/unpack.hpp"

namespace stereoscope {
namespace {

/// The reverse of `read_sample`, for a packed row that starts as zeros.
void add_packed_sample(std::uint8_t* row, int index, int value, const RawFormat& format) {
  const auto add = [&](int byte, int bits) { row[byte] |= static_cast<std::uint8_t>(bits); };
  if (format.packing == Packing::pfnc) {
    const int bit = index * format.bits;
    add(bit / 8, value << (bit % 8));
    add(bit / 8 + 1, value >> (8 - bit % 8));
    return;
  }
  const SampleGroup group = format.group();
  const int start = index / group.samples * group.bytes;
  const int place = index % group.samples;
  const int low_bits = format.bits - 8;
  const bool gige = format.packing == Packing::gige;
  add(start + (gige ? 2 * place : place), value >> low_bits);
  add(start + (gige ? 1 : group.samples), (value & ((1 << low_bits) - 1))
                                              << (place * 8 / group.samples));
}

void separate_packed(const std::uint8_t* from, std::uint8_t* to, const RawFormat& format) {
  const int channels = format.channels();
  std::fill_n(to, format.row_bytes(), 0);
  for (int i = 0; i < format.size.width * channels; ++i) {
    const int x = i / channels;
    const int place = x / 2 + x % 2 * divide_up(format.size.width, 2);
    add_packed_sample(to, place * channels + i % channels,
                      read_sample(from, i, format.bits, format.packing), format);
  }
}

template <std::size_t PixelBytes>
void separate_pixels(const std::uint8_t* from, std::uint8_t* to, const RawFormat& format) {
  for (const int eye : {0, 1}) {
    for (int x = eye; x < format.size.width; x += 2, to += PixelBytes)
      std::memcpy(to, from + x * PixelBytes, PixelBytes);
  }
}

}  // namespace

std::optional<PixelFormat> interleaved_format_named(std::string_view name) {
  std::string word = squash(name);
  if (constexpr std::string_view prefix = "v4l2pixfmt"; word.starts_with(prefix))
    word.erase(0, prefix.size());
  if (word == "y8i") return PixelFormat{};
  if (word == "y12i") return PixelFormat{Pattern::mono, 12, Packing::pfnc};
  if (word == "y16i") return PixelFormat{Pattern::mono, 16};
  return std::nullopt;
}

bool names_interleaved_format(std::string_view file_name) {
  return std::ranges::any_of(split(file_name, "_-. ,()[]"), [](std::string_view word) {
    return interleaved_format_named(word).has_value();
  });
}

void separate_columns(const RawFormat& whole, std::uint8_t* frame) {
  auto* separate = whole.channels() == 1 ? &separate_pixels<1> : &separate_pixels<3>;
  if (whole.bits > 8) separate = whole.channels() == 1 ? &separate_pixels<2> : &separate_pixels<6>;
  if (is_packed(whole.packing)) separate = separate_packed;
  std::vector<std::uint8_t> mixed(whole.row_bytes());
  for (int y = 0; y < whole.size.height; ++y) {
    std::uint8_t* row = frame + whole.stride() * y;
    std::copy_n(row, mixed.size(), mixed.data());
    separate(mixed.data(), row, whole);
  }
}

}  // namespace stereoscope
