#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// NumPy's .npy format, which holds both frames and calibrations.
namespace stereoscope {

inline constexpr std::string_view npy_magic = "\x93NUMPY";
/// How much of a file `parse_npy_header` may need.
inline constexpr std::size_t npy_header_limit = 4096;

struct NpyHeader {
  char kind = 0;  ///< NumPy's letter: f, i, u and b are numbers.
  int item_bytes = 0;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  std::size_t count = 1;
  std::size_t data_offset = 0;

  [[nodiscard]] bool holds_numbers() const { return item_bytes > 0; }
};

/// `start` is the beginning of a file of `file_bytes`. Throws unless all its numbers are there.
NpyHeader parse_npy_header(std::string_view start, std::uint64_t file_bytes, std::string_view name);

/// Of a whole file, last index fastest.
double read_npy_number(const NpyHeader& header, std::string_view file, std::size_t index);

/// A whole file. `Number` is float, double or int.
template <class Number = float>
std::string to_npy(const std::vector<Number>& values, const std::vector<int>& shape);

}  // namespace stereoscope
