#include "io/calib/ready_tables.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "image/frame.hpp"
#include "io/calib/key_spelling.hpp"
#include "rig/geometry/view_shape.hpp"

namespace stereoscope {
namespace {

/// One array of a table. `place` sorts left before right, then x before y.
struct Part {
  const Entry* entry;
  std::string place;
  std::ptrdiff_t file;  ///< Its file's position among those given.

  [[nodiscard]] std::size_t channels() const {
    return entry->shape.size() == 3 ? entry->shape[2] : 1;
  }
  [[nodiscard]] Size size() const {
    return clamped_size(entry->shape[1], entry->shape[0], max_pixels);
  }
};

bool is_table_part(const Entry& entry) {
  const std::vector<std::size_t>& shape = entry.shape;
  const bool flat = shape.size() == 2 || (shape.size() == 3 && shape[2] <= 2);
  // A 4x4 is a transform or OpenCV's Q.
  return flat && std::min(shape[0], shape[1]) >= min_side && shape[0] * shape[1] > 16;
}

/// Reduces names such as stereoMapL_x, map12 or my2 to "lx", "12" or "2y"; nothing for others.
std::optional<std::string> place_in_name(const Entry& entry) {
  std::string code = join(entry.path, "");
  // The StereoVision library calls x the undistortion map, and y the rectification map.
  std::string implied_axis;
  if (replace_first(code, "undistortion")) implied_axis = 'x';
  if (replace_first(code, "rectification") && implied_axis.empty()) implied_axis = 'y';
  replace_first(code, "left", "l");
  replace_first(code, "right", "r");
  for (const char* noise : {"stereo", "undistort", "rectified", "rectify", "rect", "remap", "maps",
                            "map", "camera", "cam", "table", "lut", "m"}) {
    replace_first(code, noise);
  }
  if (code.size() == 3 && code.starts_with('r') && is_digit(code[1])) code.erase(0, 1);
  if (code.size() == 1 && !contains("xy", code)) code += implied_axis;
  if (code.size() > 2 || code.find_first_not_of("lrxy012") != std::string::npos)
    return std::nullopt;
  if (code.size() == 2 && (contains("xy", code.substr(0, 1)) || contains("lr", code.substr(1)))) {
    std::swap(code[0], code[1]);
  }
  return code;
}

/// Sorts by name within the files, or else by file and then by name.
bool sort_by_name(std::vector<Part>& parts, const Documents& documents) {
  std::vector<Part> named = parts;
  const auto distinct = [&] {
    return sorted_unique(transformed(named, &Part::place)).size() == named.size();
  };
  for (Part& part : named) {
    const std::optional<std::string> place = place_in_name(*part.entry);
    if (!place) return false;
    part.place = *place;
  }
  if (!distinct()) {
    if (documents.size() != max_eyes) return false;
    const std::vector<std::string> labels =
        label_camera_files({&documents.front(), &documents.back()});
    for (Part& part : named)
      part.place.insert(0, labels[part.entry->file == documents[0].file ? 0 : 1]);
    if (!distinct()) return false;
  }
  std::ranges::sort(named, {}, &Part::place);
  parts = named;
  return true;
}

NumberAt numbers_of(const Part& part) {
  const Entry& entry = *part.entry;
  if (entry.count() != part.size().area() * part.channels()) {
    throw Error("{} has rows of unequal length. Save the tables again.", entry.where());
  }
  if (entry.item_bytes == 1 && std::max(part.size().width, part.size().height) > 256) {
    throw Error("{} holds bytes, as a picture does, and no table. Save the tables as float32.",
                entry.where());
  }
  if (entry.unpack) return entry.unpack();
  return [&entry](std::size_t index) { return entry.numbers[index]; };
}

enum class Slope { unclear, across, down };

/// Which way an array of this size mostly changes: across for x, down for y.
Slope slope_of(const NumberAt& numbers, Size size) {
  const int step = std::max(1, std::min(size.width, size.height) / 16);
  const auto at = [&](int column, int row) {
    return numbers(static_cast<std::size_t>(row) * size.width + column);
  };
  // Each cell has a vote, as far corners may hold any number.
  int across = 0;
  int down = 0;
  for (int row = 0; row + step < size.height; row += step) {
    for (int column = 0; column + step < size.width; column += step) {
      const double sideways = std::abs(at(column + step, row) - at(column, row));
      const double downwards = std::abs(at(column, row + step) - at(column, row));
      if (sideways > downwards) ++across;
      if (downwards > sideways) ++down;
    }
  }
  if (across > 4 * down) return Slope::across;
  return down > 4 * across ? Slope::down : Slope::unclear;
}

/// Numbers alone do not say which digit is the eye, as in map1_2, nor which eye is the left.
void order_numbered_parts(std::vector<Part>& parts) {
  const auto is_numbered = [](const Part& part) {
    return !part.place.empty() && is_digit(part.place.front());
  };
  if (parts.size() % 2 != 0 || !std::ranges::all_of(parts, is_numbered)) return;
  const auto is_first_half = [](const Part& part) {
    check_size(part.size(), part.entry->where());
    return part.channels() == 2 ||
           (!part.entry->integers && slope_of(numbers_of(part), part.size()) == Slope::across);
  };
  if (parts.size() == 4 && is_digit(parts[0].place.back()) && is_first_half(parts[1]) &&
      is_first_half(parts[0])) {
    std::swap(parts[1], parts[2]);
  }
  const auto right = parts.begin() + std::ssize(parts) / 2;
  const bool two_eyes = parts.size() == 4 || (parts.size() == 2 && right->channels() == 2);
  if (two_eyes && right->file < parts.front().file) std::rotate(parts.begin(), right, parts.end());
}

float to_float(double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); }

/// Takes one table's parts from the front: x and y, pairs, or OpenCV's fixed-point pairs and
/// fractions.
RemapTable take_table(std::span<const Part>& parts) {
  const Part& first = parts.front();
  check_size(first.size(), first.entry->where());
  const bool paired = first.channels() == 2;
  const bool has_second =
      parts.size() > 1 && parts[1].channels() == 1 && (!paired || first.entry->integers);
  if (!paired && !has_second) {
    throw Error("{} is half a table. Give --maps left x, left y, right x and right y.",
                first.entry->where());
  }
  if (has_second && parts[1].size() != first.size()) {
    throw Error("{} is {} and {} is {}. Give tables that belong together.", first.entry->where(),
                to_string(first.size()), parts[1].entry->where(), to_string(parts[1].size()));
  }
  const NumberAt main = numbers_of(first);
  const NumberAt second = has_second ? numbers_of(parts[1]) : main;
  RemapTable table(first.size());
  for (std::size_t i = 0; i < table.x.size(); ++i) {
    // Five bits of y's fraction, then five of x's.
    constexpr double steps = 32;
    const double fraction = paired && has_second ? std::fmod(second(i), steps * steps) : 0;
    table.x[i] = to_float(paired ? main(2 * i) + std::fmod(fraction, steps) / steps : main(i));
    table.y[i] =
        to_float(paired ? main(2 * i + 1) + std::floor(fraction / steps) / steps : second(i));
  }
  parts = parts.subspan(has_second ? 2 : 1);
  return table;
}

/// Throws for a table that cannot give a picture. `where` starts the message.
void check_table(const RemapTable& table, std::string_view where) {
  const Slope x = slope_of([&](std::size_t i) { return table.x[i]; }, table.size);
  const Slope y = slope_of([&](std::size_t i) { return table.y[i]; }, table.size);
  if (x == Slope::unclear || y == Slope::unclear) return;
  if (x == y) {
    throw Error(
        "{} and the array after it are both {} tables. Give --maps left x, left y, right x and "
        "right y, in that order or by those names.",
        where, x == Slope::across ? 'x' : 'y');
  }
  const auto is_small = [](float value) { return !(std::abs(value) > 3); };
  if (std::min(table.size.width, table.size.height) >= 16 &&
      std::ranges::all_of(table.x, is_small) && std::ranges::all_of(table.y, is_small)) {
    throw Error(
        "{} looks normalised, to 0..1 or -1..1. Save the tables in pixels, as cv2.remap takes "
        "them.",
        where);
  }
}

std::vector<Part> find_parts(const Documents& documents) {
  std::vector<Part> parts;
  for (const Document& document : documents) {
    for (const Entry& entry : document.entries) {
      const bool is_map = contains(entry.path.back(), "map");
      if (!entry.problem.empty() && (is_table_part(entry) || (is_map && entry.text.empty()))) {
        throw Error("{} {}. Save the tables again.", entry.where(), entry.problem);
      }
      if (is_table_part(entry)) parts.push_back({&entry, {}, &document - documents.data()});
    }
  }
  return parts;
}

std::optional<Size> find_source_size(const Documents& documents) {
  for (const Document& document : documents) {
    if (const Entry* entry = document.find("source_size")) {
      const std::vector<double>& sides = entry->expect({2}, "a size");
      const Size size = clamped_size(std::max(sides[0], 0.0), std::max(sides[1], 0.0), 1e9);
      check_size(size, entry->where());
      return size;
    }
  }
  return std::nullopt;
}

/// Tables work without their geometry, so a file is never refused for it.
void find_geometry(const Documents& documents, ReadyTables& ready) {
  const auto numbers = [&](std::string_view key, std::size_t count) {
    const auto is_sane = [](double value) { return std::abs(value) < 1e15; };
    for (const Document& document : documents) {
      for (const Entry& entry : document.entries) {
        if (entry.path.size() == 1 && entry.path[0] == key && entry.numbers.size() == count &&
            std::ranges::all_of(entry.numbers, is_sane))
          return entry.numbers;
      }
    }
    return std::vector<double>(count);
  };
  for (const char* key : {"p1", "p2"}) {
    const std::vector<double> p = numbers(key, 12);
    if (p[0] <= 0 || p[5] <= 0 || p[10] != 1) return ready.projections.clear();
    std::ranges::copy(p, ready.projections.emplace_back().begin());
  }
  if (const double unit = numbers("metresperunit", 1)[0]; unit > 0) ready.unit = unit;
}

}  // namespace

bool holds_tables(const Documents& documents) { return !find_parts(documents).empty(); }

ReadyTables read_tables(const Documents& documents, CalibrationReport& report) {
  std::vector<Part> parts = find_parts(documents);
  if (parts.empty()) {
    throw Error({.option = "calib"},
                "{} holds no remap tables. If it holds camera matrices, give it to --calib.",
                file_names(documents));
  }
  const bool named = sort_by_name(parts, documents);
  if (named) order_numbered_parts(parts);
  report.format = "remap tables";
  for (const Part& part : parts) report.keys.push_back(part.entry->key);
  if (!named && parts.size() > documents.size()) {
    report.warn(
        fmt::format("{}: the names do not say which table is which; assuming that {} go left "
                    "x, left y, right x, right y.",
                    file_names(documents), join(report.keys, ", ")));
  }
  ReadyTables ready{{}, find_source_size(documents)};
  find_geometry(documents, ready);
  for (std::span<const Part> rest(parts); !rest.empty();) {
    const std::string where = rest.front().entry->where();
    if (ready.tables.size() == max_eyes) {
      throw Error("{} is a table too many. Give --maps just those of one pair.", where);
    }
    ready.tables.push_back(take_table(rest));
    check_table(ready.tables.back(), where);
  }
  return ready;
}

bool is_for_frame_size(const RemapTable& table, Size frame) {
  const std::size_t middle = table.index(table.size.width / 2, table.size.height / 2);
  const auto off_centre = [&](Size source) {
    return std::hypot(table.x[middle] / static_cast<double>(source.width) - 0.5,
                      table.y[middle] / static_cast<double>(source.height) - 0.5);
  };
  const auto coverage = [&](Size source) {
    return valid_share(table, source) * measure_view(table, source).seen_share;
  };
  return off_centre(frame) < std::min(0.1, off_centre(table.size)) &&
         coverage(frame) > 1.2 * coverage(table.size);
}

}  // namespace stereoscope
