#include "image/remap_table.hpp"

namespace stereoscope {

RemapTable identity_table(Size size) {
  RemapTable table(size);
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) {
      table.x[table.index(column, row)] = static_cast<float>(column);
      table.y[table.index(column, row)] = static_cast<float>(row);
    }
  }
  return table;
}

double valid_share(const RemapTable& table, Size source) {
  const auto inside = [](float position, int length) {
    return position >= -0.5F && position <= static_cast<float>(length) - 0.5F;
  };
  std::size_t valid = 0;
  for (std::size_t i = 0; i < table.x.size(); ++i) {
    if (inside(table.x[i], source.width) && inside(table.y[i], source.height)) ++valid;
  }
  return static_cast<double>(valid) / static_cast<double>(table.x.size());
}

}  // namespace stereoscope
