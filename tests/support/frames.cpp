#include "support/frames.hpp"

#include <fmt/format.h>

#include <random>

#include "image/unpack.hpp"

namespace stereoscope::test {
namespace {

void append(std::string& bytes, std::initializer_list<int> values) {
  for (const int value : values) bytes += static_cast<char>(value & 0xFF);
}

std::string bit_stream(const std::vector<int>& row, int bits) {
  std::string bytes((row.size() * bits + 7) / 8, '\0');
  for (std::size_t bit = 0; bit < row.size() * bits; ++bit) {
    bytes[bit / 8] =
        static_cast<char>(bytes[bit / 8] | ((row[bit / bits] >> (bit % bits)) & 1) << (bit % 8));
  }
  return bytes;
}

std::string pack_row(std::vector<int> row, int bits, Packing packing) {
  row.resize(round_up(row.size(), 4));
  if (bits > 8 && packing == Packing::pfnc) return bit_stream(row, bits);
  std::string bytes;
  const int spare = bits - 8;
  const int low = (1 << spare) - 1;
  for (auto p = row.begin(); p != row.end();) {
    if (bits == 8) {
      append(bytes, {*p++});
    } else if (!is_packed(packing)) {
      const int word = packing == Packing::msb ? *p++ << (16 - bits) : *p++;
      packing == Packing::big_endian ? append(bytes, {word >> 8, word})
                                     : append(bytes, {word, word >> 8});
    } else if (packing == Packing::mipi && bits == 10) {
      append(bytes, {p[0] >> 2, p[1] >> 2, p[2] >> 2, p[3] >> 2,
                     (p[0] & 3) | (p[1] & 3) << 2 | (p[2] & 3) << 4 | (p[3] & 3) << 6});
      p += 4;
    } else {
      const int lows = (p[0] & low) | (p[1] & low) << 4;
      packing == Packing::gige ? append(bytes, {p[0] >> spare, lows, p[1] >> spare})
                               : append(bytes, {p[0] >> spare, p[1] >> spare, lows});
      p += 2;
    }
  }
  return bytes;
}

}  // namespace

Samples Samples::of(const RawFormat& format, const std::function<int(int, int)>& value) {
  Samples samples{format};
  for (int y = 0; y < format.size.height; ++y) {
    for (int index = 0; index < format.size.width * format.channels(); ++index)
      samples.values.push_back(value(index, y));
  }
  return samples;
}

Samples Samples::noise(const RawFormat& format, unsigned seed) {
  std::mt19937 random(seed);
  return of(format, [&](int /*x*/, int /*y*/) {
    return static_cast<int>(random() % (format.white() + 1));
  });
}

Samples Samples::flat(const RawFormat& format, int red, int green, int blue) {
  return of(format, [&](int x, int y) {
    const char colour = format.pattern == Pattern::rgb ? name_of(Pattern::rgb)[x % 3]
                                                       : name_of(format.pattern)[x % 2 + y % 2 * 2];
    if (colour == 'r') return red;
    return colour == 'b' ? blue : green;
  });
}

Samples Samples::read(const RawView& frame) {
  return of(frame.format, [&](int index, int y) { return read_sample(frame, index, y); });
}

std::string Samples::bytes() const {
  const int length = format.size.width * format.channels();
  std::string stored;
  for (auto row = values.begin(); row != values.end(); row += length) {
    stored +=
        pack_row({row, row + length}, format.bits, format.packing).substr(0, format.row_bytes());
    stored.append(format.stride() - format.row_bytes(), '\xA5');
  }
  return stored;
}

std::string Samples::pgm() const {
  Samples stored = plain();
  if (format.bits > 8) stored.format.packing = Packing::big_endian;
  return fmt::format("P5\n{} {}\n{}\n", format.size.width, format.size.height, format.white()) +
         stored.bytes();
}

Samples Samples::plain() const {
  return {{format.size, format.pattern, format.bits, Packing::none, 0, format.white_level}, values};
}

std::vector<RawFormat> every_storage() {
  std::vector<RawFormat> formats{{{8, 8}}};
  for (const int bits : {10, 12, 14, 16}) {
    for (const Packing packing : all_values<Packing>()) {
      if (bits <= 12 || !is_packed(packing))
        formats.push_back({{8, 8}, Pattern::mono, bits, packing});
    }
  }
  return formats;
}

}  // namespace stereoscope::test
