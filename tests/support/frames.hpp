#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/raw_format.hpp"

namespace stereoscope::test {

/// A frame's sample values, row by row, apart from how they are stored.
struct Samples {
  RawFormat format;
  std::vector<int> values;

  /// `value(index, y)`; in a colour frame the index counts samples, not pixels.
  static Samples of(const RawFormat& format, const std::function<int(int, int)>& value);
  static Samples noise(const RawFormat& format, unsigned seed = 1);
  /// A scene of one colour, as the format's sensor sees it.
  static Samples flat(const RawFormat& format, int red, int green, int blue);
  static Samples read(const RawView& frame);

  /// As the format says, written from the layouts and not from the code that reads them.
  [[nodiscard]] std::string bytes() const;
  [[nodiscard]] std::string pgm() const;
  /// The same values, unpacked and unpadded.
  [[nodiscard]] Samples plain() const;
};

inline RawView view_of(const std::string& bytes, const RawFormat& format) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), format};
}

/// Every depth and packing, as 8x8 mono.
std::vector<RawFormat> every_storage();

}  // namespace stereoscope::test
