#pragma once

#include <cstddef>
#include <vector>

#include "compute/cpu/cpu_tile.hpp"

namespace stereoscope {

/// A tile's source box, demosaiced and in display values. It keeps its memory from tile to tile.
class SourceBox {
 public:
  void fill(const CpuJob& job, const Tile& tile);

  /// Four floats a pixel.
  [[nodiscard]] const float* colours() const { return colours_; }
  /// Floats from row to row.
  [[nodiscard]] int pitch() const { return 4 * columns_; }

 private:
  std::vector<float> memory_;
  std::vector<int> indices_;
  float* colours_ = nullptr;
  int columns_ = 0;
};

inline void store_pixel(const Rgb& colour, float* out) {
  out[0] = colour.red;
  out[1] = colour.green;
  out[2] = colour.blue;
  out[3] = 1;
}

/// Part of a row, mirrored at the frame's edges. `left` is even.
void load_samples(const SampleReader& source, int left, int y, int count, float* out);

}  // namespace stereoscope
