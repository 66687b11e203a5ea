#include "image/raw_format.hpp"

#include "base/error.hpp"

namespace stereoscope {

void check_format(const RawFormat& format, std::string_view what) {
  constexpr std::size_t max_frame_bytes = std::size_t{1} << 31;
  check_size(format.size, what);
  if (format.bits < 8 || format.bits > 16) {
    throw Error({.option = "bits"}, "{} has {} bits a sample. Give --bits from 8 to 16.", what,
                format.bits);
  }
  if (is_packed(format.packing) && format.bits != 10 && format.bits != 12) {
    throw Error({.option = "bits"},
                "{}: {} packing holds 10 or 12 bits, not {}. Give --bits 10 or --bits 12.", what,
                name_of(format.packing), format.bits);
  }
  if (format.bits == 8 && format.packing != Packing::none) {
    throw Error({.option = "bits"},
                "{}: {} packing is for samples of more than 8 bits. Give --bits as well.", what,
                name_of(format.packing));
  }
  if (format.stride() < format.row_bytes()) {
    throw Error({.option = "stride"},
                "{}: a stride of {} is less than the {} bytes in a row. --stride counts bytes.",
                what, format.stride(), format.row_bytes());
  }
  if (format.stride() >= max_frame_bytes || format.frame_bytes() >= max_frame_bytes) {
    throw Error("{}: a frame would pass the limit of 2 GiB. Check --size and --stride.", what);
  }
  // Cameras differ on whether such rows start on a byte, and the wrong guess shears the picture.
  if (format.packing == Packing::pfnc && format.padded_stride == 0 &&
      format.size.width * format.channels() % format.group().samples != 0) {
    throw Error(
        {.option = "stride"},
        "{}: {}-bit pfnc rows of {} pixels do not end on a whole byte. If each row starts on a "
        "byte, give --stride; otherwise capture at a width that is a multiple of {}.",
        what, format.bits, format.size.width, format.group().samples);
  }
}

std::string to_string(const RawFormat& format) {
  std::string text =
      fmt::format("{} {} {}-bit", to_string(format.size), name_of(format.pattern), format.bits);
  if (format.packing != Packing::none) text += fmt::format(" {}", name_of(format.packing));
  if (format.stride() != format.row_bytes()) text += fmt::format(", stride {}", format.stride());
  if (format.white() != (1 << format.bits) - 1) text += fmt::format(", white {}", format.white());
  return text;
}

}  // namespace stereoscope
