#include <algorithm>

#include "core/error.hpp"
#include "core/npy.hpp"
#include "formats/containers.hpp"
#include "formats/stored_frames.hpp"

namespace stereoscope {

std::unique_ptr<FrameFile> open_npy(InputFile file) {
  const NpyHeader header =
      parse_npy_header(file.read_some(0, npy_header_limit), file.size(), file.name());
  if (header.kind != 'u' || !header.holds_numbers() || header.item_bytes > 2) {
    throw Error("{} holds neither uint8 nor uint16. Save it with astype(numpy.uint16).",
                file.name());
  }
  if (header.fortran_order) {
    throw Error("{} is stored column by column. Save it with numpy.ascontiguousarray.",
                file.name());
  }
  // No frame is under four pixels wide, so a short last axis holds channels.
  std::vector<std::size_t> shape = header.shape;
  if (shape.size() == 3 && shape.back() == 4) {
    throw Error(
        "{} may be one RGBA frame, or frames 4 pixels wide. Save array[..., :3] for the first, or "
        "array[..., None] for the second.",
        file.name());
  }
  const bool has_channels = shape.size() > 2 && (shape.back() == 1 || shape.back() == 3);
  const bool colour = has_channels && shape.back() == 3;
  if (has_channels) shape.pop_back();
  if (shape.size() == 2) shape.insert(shape.begin(), 1);
  if (shape.size() != 3 || shape[0] == 0) {
    throw Error("{} is not shaped ([frames,] height, width[, 3]). Reshape it and save it again.",
                file.name());
  }
  const auto side = [](std::size_t length) {
    return static_cast<int>(std::min(length, max_pixels));
  };
  const RawFormat format{
      {side(shape[2]), side(shape[1])},
      colour ? Pattern::rgb : Pattern::mono,
      8 * header.item_bytes,
      header.big_endian && header.item_bytes > 1 ? Packing::big_endian : Packing::none};
  check_format(format, file.name());
  return std::make_unique<StoredFrames>(
      std::move(file), StoredFrames::Layout{"NumPy", format, header.data_offset, shape[0]});
}

}  // namespace stereoscope
