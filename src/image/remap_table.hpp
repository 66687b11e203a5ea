#pragma once

#include <vector>

#include "base/size.hpp"

namespace stereoscope {

/// For each output pixel, row by row, where to sample the source. Pixel centres are whole numbers.
struct RemapTable {
  Size size;
  std::vector<float> x;
  std::vector<float> y;

  RemapTable() = default;
  explicit RemapTable(Size output) : size(output), x(output.area()), y(output.area()) {}

  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(size.width) +
           static_cast<std::size_t>(column);
  }
};

RemapTable identity_table(Size size);

/// The share of output pixels that fall inside a source of this size.
double valid_share(const RemapTable& table, Size source);

/// A large rectangle of output pixels that have no share of the black around the source.
Rectangle valid_rectangle(const RemapTable& table, Size source);

}  // namespace stereoscope
