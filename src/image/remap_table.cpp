#include "image/remap_table.hpp"

#include <algorithm>
#include <string>

namespace stereoscope {
namespace {

struct ColumnRun {
  int first = 0;
  int end = 0;
};

/// `marks` is room for one row.
ColumnRun longest_valid_run(const float* x, const float* y, Size source, std::string& marks) {
  constexpr float rounding = 1e-3F;
  const float right = static_cast<float>(source.width - 1) + rounding;
  const float bottom = static_cast<float>(source.height - 1) + rounding;
  // Without branches, and with nothing that a char could alias, this loop is vectorised.
  std::transform(x, x + marks.size(), y, marks.data(), [=](float u, float v) {
    return static_cast<char>((u >= -rounding ? 1 : 0) & (u <= right ? 1 : 0) &
                             (v >= -rounding ? 1 : 0) & (v <= bottom ? 1 : 0));
  });
  ColumnRun longest;
  for (std::size_t first = marks.find('\1'); first != std::string::npos;) {
    const std::size_t end = std::min(marks.find('\0', first), marks.size());
    const ColumnRun run{static_cast<int>(first), static_cast<int>(end)};
    if (run.end - run.first > longest.end - longest.first) longest = run;
    first = marks.find('\1', end);
  }
  return longest;
}

}  // namespace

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

Rectangle valid_rectangle(const RemapTable& table, Size source) {
  const int rows = table.size.height;
  std::string marks(table.size.width, 0);
  std::vector<ColumnRun> runs(rows);
  for (int row = 0; row < rows; ++row) {
    const std::size_t start = table.index(0, row);
    runs[row] = longest_valid_run(&table.x[start], &table.y[start], source, marks);
  }
  Rectangle best;
  for (int top = 0; top < rows; ++top) {
    ColumnRun common = runs[top];
    for (int row = top; row < rows; ++row) {
      common = {std::max(common.first, runs[row].first), std::min(common.end, runs[row].end)};
      const int width = std::max(0, common.end - common.first);
      if (Size{width, rows - top}.area() <= best.size.area()) break;
      const Size size{width, row + 1 - top};
      if (size.area() > best.size.area()) best = {common.first, top, size};
    }
  }
  return best;
}

}  // namespace stereoscope
