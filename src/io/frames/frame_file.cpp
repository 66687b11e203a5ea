#include "io/frames/frame_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/npy.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/picture_headers.hpp"
#include "io/frames/video_files.hpp"

namespace stereoscope {
namespace {

bool is_netpbm(std::string_view start) {
  return start.size() > 2 && start[0] == 'P' && contains("2356", start.substr(1, 1)) &&
         contains(" \t\r\n#", start.substr(2, 1));
}

}  // namespace

std::unique_ptr<FrameFile> open_frame_file(const std::filesystem::path& path,
                                           const RawOptions& options) {
  InputFile file(path);
  const std::string start = file.read_some(0, 16);
  if (start.empty()) throw Error("{} is empty. Record or copy it again.", file.name());
  if (is_png(start)) return open_picture(std::move(file), "PNG");
  if (start.starts_with(npy_magic)) return open_npy(std::move(file));
  if (start.starts_with("LUCAM-RECORDER")) return open_ser(std::move(file), options);
  if (const auto kind = video_kind(file)) refuse_video(file.name(), *kind);

  // The shorter signatures could also be a headerless file's first pixels.
  const bool declared_raw = options.size && has_extension(path, ".raw .bin .bayer .dat");
  if (!declared_raw) {
    if (is_netpbm(start)) return open_netpbm(std::move(file));
    if (is_jpeg_picture(start)) return open_picture(std::move(file), "JPEG");
    if (is_tiff(start)) return open_tiff(std::move(file));
  }
  if (is_webp(start)) return open_picture(std::move(file), "WebP");
  if (start.starts_with("BM") && has_extension(path, ".bmp"))
    return open_picture(std::move(file), "BMP");
  // Some recorders leave the signature out.
  if (has_extension(path, ".ser")) return open_ser(std::move(file), options);
  if (has_extension(path, ".png .pgm .ppm .pnm .tif .tiff .jpg .jpeg .bmp .npy .dng")) {
    throw Error(
        "{} does not start as a {} file does. Copy it again; if it is headerless, name it .raw.",
        file.name(), path.extension().string());
  }
  if (has_video_name(path)) refuse_video(file.name(), "by its name");
  return open_headerless(std::move(file), options);
}

}  // namespace stereoscope
