#pragma once

#include <array>
#include <vector>

#include "image/colour.hpp"
#include "image/mode.hpp"

namespace stereoscope {

/// What every engine should produce, written plainly in double precision from the published
/// filters. It shares no pixel maths with them; the tests and the benchmark check against it.
class Reference {
 public:
  using Colour = std::array<double, 3>;

  /// The frame must not be packed, and must outlive this.
  Reference(const RawView& raw, Demosaic method, const Grade& grade = {});

  /// The red, green and blue at a source position, from 0 to 1.
  [[nodiscard]] Colour colour(double x, double y) const;

 private:
  using Filter = std::array<std::array<double, 5>, 5>;

  /// The channel that a mosaic has at a pixel.
  [[nodiscard]] int site(int x, int y) const;
  [[nodiscard]] double sample(int x, int y, int channel = 0) const;
  [[nodiscard]] double convolve(const Filter& filter, bool transposed, int x, int y) const;
  [[nodiscard]] double filtered(int x, int y, int channel) const;
  [[nodiscard]] double line_difference(int x, int y, bool down) const;
  [[nodiscard]] double difference(int x, int y) const;
  [[nodiscard]] double directional(int x, int y, int channel) const;
  [[nodiscard]] Colour pixel(int x, int y) const;

  RawView raw_;
  Demosaic method_;
  Grade grade_;
  mutable std::array<std::vector<double>, 2> known_line_differences_;
};

}  // namespace stereoscope
