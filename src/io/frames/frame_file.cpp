#include "io/frames/frame_file.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/npy.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/picture_headers.hpp"
#include "io/frames/video_signatures.hpp"

namespace stereoscope {
namespace {

/// A JPEG's decoder finds a second picture too, but only while it plays. So this looks first, where
/// the name does not promise a still.
bool is_motion_jpeg(std::string_view start, const InputFile& file) {
  constexpr std::size_t longest_first_frame = 8 << 20;
  if (!is_jpeg_picture(start) || has_extension(file.name(), ".jpg .jpeg .jps .mpo")) return false;
  if (has_video_name(file.name())) return true;
  const std::string bytes = file.read_some(0, longest_first_frame);
  return !is_multi_picture(bytes) && contains(bytes, "\xFF\xD9\xFF\xD8\xFF");
}

}  // namespace

std::unique_ptr<FrameFile> open_frame_file(const std::filesystem::path& path,
                                           const RawOptions& options, std::size_t track) {
  InputFile file(path);
  const std::string start = file.read_some(0, video_signature_bytes);
  if (start.empty()) throw Error("{} is empty. Record or copy it again.", file.name());
  if (is_png(start)) return open_picture(std::move(file), "PNG");
  if (start.starts_with(npy_magic)) return open_npy(std::move(file));
  if (start.starts_with("LUCAM-RECORDER")) return open_ser(std::move(file), options);
  if (starts_as_video(start, file.size()) || is_motion_jpeg(start, file))
    return open_video(std::move(file), options, track);

  // The shorter signatures could also be a headerless file's first pixels.
  const bool declared_raw = options.size && has_extension(path, ".raw .bin .bayer .dat");
  if (!declared_raw) {
    if (is_netpbm(start)) return open_netpbm(std::move(file));
    if (is_jpeg_picture(start)) return open_picture(std::move(file), "JPEG", track);
    if (is_tiff(start)) return open_tiff(std::move(file));
  }
  if (is_webp(start)) return open_picture(std::move(file), "WebP");
  if (start.starts_with("BM") && has_extension(path, ".bmp"))
    return open_picture(std::move(file), "BMP");
  // Some recorders leave the signature out.
  if (has_extension(path, ".ser")) return open_ser(std::move(file), options);
  if (has_extension(path, ".png .pgm .ppm .pnm .tif .tiff .jpg .jpeg .jps .mpo .bmp .npy .dng")) {
    throw Error(
        "{} does not start as a {} file does. Copy it again; if it is headerless, name it .raw.",
        file.name(), path.extension().string());
  }
  if (has_video_name(path)) return open_video(std::move(file), options, track);
  return open_headerless(std::move(file), options);
}

}  // namespace stereoscope
