#include "base/error.hpp"
#include "image/npy.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/stored_frames.hpp"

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
  const RawFormat format{
      clamped_size(shape[2], shape[1], max_pixels), colour ? Pattern::rgb : Pattern::mono,
      8 * header.item_bytes,
      header.big_endian && header.item_bytes > 1 ? Packing::big_endian : Packing::none};
  check_format(format, file.name());
  // Arrays may have been saved to one file, one after another, under equal headers.
  const std::uint64_t array_bytes = header.data_offset + shape[0] * format.frame_bytes();
  const std::string first_header = file.read_some(0, header.data_offset);
  std::size_t arrays = 1;
  while ((arrays + 1) * array_bytes <= file.size() &&
         file.read_some(arrays * array_bytes, header.data_offset) == first_header)
    ++arrays;
  StoredFrames::Contents contents{"NumPy", format, header.data_offset, arrays * shape[0],
                                  file.size() - arrays * array_bytes};
  contents.frame_offset = [head = header.data_offset, frames = shape[0],
                           format](std::size_t index) {
    return (index / frames + 1) * head + index * format.frame_bytes();
  };
  return std::make_unique<StoredFrames>(std::move(file), std::move(contents));
}

}  // namespace stereoscope
