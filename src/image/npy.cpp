#include "image/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "base/size.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

static_assert(std::endian::native == std::endian::little);

/// What follows `key` and its colon in the header's dictionary.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  return colon == std::string_view::npos ? "" : trim(dictionary.substr(colon + 1));
}

void read_type(std::string_view description, NpyHeader& header) {
  if (description.size() < 5 || description[4] != description[0]) return;
  header.big_endian = description[1] == '>';
  header.kind = description[2];
  const int bytes = description[3] - '0';
  const bool whole = header.kind == 'i' || header.kind == 'u' || header.kind == 'b';
  if (((whole || header.kind == 'f') && (bytes == 4 || bytes == 8)) ||
      (whole && (bytes == 1 || bytes == 2))) {
    header.item_bytes = bytes;
  }
}

double read_item(const NpyHeader& header, const char* item) {
  std::array<char, 8> bytes{};
  std::copy_n(item, header.item_bytes, bytes.begin());
  if (header.big_endian) std::reverse(bytes.begin(), bytes.begin() + header.item_bytes);
  const auto bits = std::bit_cast<std::uint64_t>(bytes);
  if (header.kind == 'f') {
    return header.item_bytes == 8 ? std::bit_cast<double>(bits)
                                  : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
  if (header.kind != 'i') return static_cast<double>(bits);
  const int unused = 64 - 8 * header.item_bytes;
  return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::size_t fortran_index(std::size_t index, const std::vector<std::size_t>& shape) {
  std::size_t reversed = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    reversed = reversed * shape[axis] + index % shape[axis];
  }
  return reversed;
}

}  // namespace

NpyHeader parse_npy_header(std::string_view start, std::uint64_t file_bytes,
                           std::string_view name) {
  const auto damaged = [&](std::string_view how) {
    return Error("{} is not a whole NumPy array: {}. Save it again with numpy.save.", name, how);
  };
  if (!start.starts_with(npy_magic) || start.size() < 12) throw damaged("it has no header");
  const std::size_t length_bytes = start[6] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, start.data() + 8, length_bytes);

  NpyHeader header;
  header.data_offset = 8 + length_bytes + length;
  if (header.data_offset > start.size()) throw damaged("its header is cut short or too long");
  const std::string_view dictionary = start.substr(8 + length_bytes, length);
  read_type(value_of(dictionary, "descr"), header);
  header.fortran_order = value_of(dictionary, "fortran_order").starts_with("True");
  const std::string_view shape = value_of(dictionary, "shape");
  if (!shape.starts_with('(')) throw damaged("its header gives no shape");
  if (!header.holds_numbers()) return header;

  const std::uint64_t room = (file_bytes - header.data_offset) / header.item_bytes;
  for (const std::string_view word : split(shape.substr(0, shape.find(')')), "(, L")) {
    const auto side = parse_number<std::size_t>(word);
    if (!side) throw damaged("its shape is not a list of numbers");
    if (header.count > 0 && *side > room / header.count) throw damaged("it is cut short");
    header.count *= *side;
    header.shape.push_back(*side);
  }
  if (header.count > room) throw damaged("it is cut short");
  return header;
}

double read_npy_number(const NpyHeader& header, std::string_view file, std::size_t index) {
  const std::size_t stored = header.fortran_order ? fortran_index(index, header.shape) : index;
  return read_item(header, file.data() + header.data_offset + stored * header.item_bytes);
}

template <class Number>
std::string to_npy(const std::vector<Number>& values, const std::vector<int>& shape) {
  constexpr std::size_t preamble_bytes = 10;
  constexpr std::size_t alignment = 64;
  std::string dictionary = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': (",
                                       std::is_integral_v<Number> ? 'i' : 'f', sizeof(Number));
  for (const int side : shape) dictionary += fmt::format("{}, ", side);
  dictionary += "), }";
  dictionary.resize(round_up(preamble_bytes + dictionary.size() + 1, alignment) - preamble_bytes,
                    ' ');
  dictionary.back() = '\n';

  std::string file(npy_magic);
  file += {1, 0, static_cast<char>(dictionary.size()), 0};
  file += dictionary;
  file.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
  return file;
}

template std::string to_npy(const std::vector<float>&, const std::vector<int>&);
template std::string to_npy(const std::vector<double>&, const std::vector<int>&);
template std::string to_npy(const std::vector<int>&, const std::vector<int>&);

}  // namespace stereoscope
