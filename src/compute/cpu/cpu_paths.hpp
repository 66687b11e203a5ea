#pragma once

#include <cstdint>
#include <vector>

#include "compute/depth/match_planes.hpp"

namespace stereoscope::matching {

/// The four paths, from the planes' greys to their winners.
///
/// It keeps no cost for every pixel. A first sweep down the picture saves one row for each band of
/// rows. The bands are then done from the bottom, each sweeping down again from its saved row. That
/// gives the same result, and the work stays in the caches.
class CpuPaths {
 public:
  explicit CpuPaths(const Planes& planes);

  void describe_row(int y);
  /// After every row has been described.
  void find_winners(int threads);

  [[nodiscard]] std::size_t memory_bytes() const;

 private:
  /// A cost for each disparity of some pixels, with `no_disparity` before and after each pixel's.
  class Costs {
   public:
    Costs(std::size_t pixels, int stride);

    [[nodiscard]] std::uint8_t* at(std::ptrdiff_t pixel) { return first_ + pixel * stride_; }
    [[nodiscard]] std::size_t bytes() const { return memory_.size(); }

   private:
    std::vector<std::uint8_t> memory_;
    std::uint8_t* first_;
    int stride_;
  };
  struct Band {
    int number;
    int top;
    int end;
  };

  [[nodiscard]] Band band(int number) const;
  void own_costs(int x, int y, std::uint8_t* costs) const;
  void describe_pixels(int y);
  void save_rows(int first_x, Costs& scratch);
  void follow_columns(Band rows, int first_x, Costs& scratch);
  void follow_row(Band rows, int y, Costs& scratch);

  Planes planes_;
  int blocks_;  ///< Of disparities.
  int stride_;
  int band_rows_;
  int bands_;
  std::ptrdiff_t right_pitch_;
  std::vector<std::uint8_t> outside_;  ///< `no_disparity` past the range's end, and else 0.
  std::vector<std::uint32_t> left_;
  /// Each row has a run for each byte of the descriptors, from right to left as disparity grows.
  std::vector<std::uint8_t> right_;
  Costs zeros_;
  Costs saved_;   ///< The path down, in the row above each band.
  Costs upward_;  ///< The path up, in the row below the band.
  Costs band_;
  std::vector<Costs> scratch_;  ///< For each thread.
};

}  // namespace stereoscope::matching
