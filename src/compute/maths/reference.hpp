#pragma once

#include <array>
#include <unordered_map>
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
  /// At a red or blue site, blended from the four directions.
  struct Estimates {
    double smooth = 0;  ///< Green less the site's colour, over five pixels.
    // The same over two pixels, in parts: straight lines, and each colour's curvature.
    double straight = 0;
    double colour_curvature = 0;
    double green_curvature = 0;

    [[nodiscard]] double sharp(double gain_to_green, double gain_to_colour) const {
      return straight + gain_to_green * colour_curvature + gain_to_colour * green_curvature;
    }
  };
  /// Near a red or blue site, its colour follows green with this gain.
  struct Fit {
    double difference = 0;
    double gain = 1;
  };

  /// The channel that a mosaic has at a pixel.
  [[nodiscard]] int site(int x, int y) const;
  /// The same for a pixel and its mirror images.
  [[nodiscard]] int index(int x, int y) const;
  [[nodiscard]] double sample(int x, int y, int channel = 0) const;
  [[nodiscard]] double convolve(const Filter& filter, bool transposed, int x, int y) const;
  [[nodiscard]] double filtered(int x, int y, int channel) const;
  [[nodiscard]] double line_difference(int x, int y, bool down) const;
  [[nodiscard]] Estimates estimates(int x, int y) const;
  [[nodiscard]] Fit fit(int x, int y) const;
  [[nodiscard]] double from_differences(int x, int y, int channel) const;
  [[nodiscard]] Colour pixel(int x, int y) const;

  RawView raw_;
  Demosaic method_;
  Grade grade_;
  mutable std::array<std::vector<double>, 2> known_line_differences_;
  mutable std::unordered_map<int, Estimates> known_estimates_;
  mutable std::unordered_map<int, Fit> known_fits_;
};

}  // namespace stereoscope
