#include "source/source_info.hpp"

#include "base/error.hpp"

namespace stereoscope {

std::vector<EyeInfo> split_frame(const EyeInfo& whole, Split split, bool right_first) {
  const bool across = split == Split::side_by_side || split == Split::columns;
  EyeInfo left = whole;
  RawFormat& format = left.format;
  format.padded_stride = whole.format.stride();
  int& halved = across ? format.size.width : format.size.height;
  const int multiple = across ? 2 * format.group().samples : 2;
  if (halved % multiple != 0) {
    throw Error(
        {.option = "split"},
        "frames of {} cannot be split {}: their {} must be a multiple of {}. Check --size and "
        "--split.",
        to_string(whole.format), name_of(split), across ? "width" : "height", multiple);
  }
  halved /= 2;
  check_size(format.size, "each eye");
  EyeInfo right = left;
  right.offset += across ? format.row_bytes() : format.frame_bytes();
  // Eyes in alternate columns have a mosaic each.
  if (split != Split::columns)
    right.format.pattern = pattern_at(format.pattern, across ? halved : 0, across ? 0 : halved);
  if (right_first) std::swap(left, right);
  return {left, right};
}

}  // namespace stereoscope
