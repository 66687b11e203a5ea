#include "io/frames/png_writer.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "base/error.hpp"
#include "os/files.hpp"

namespace stereoscope {

void write_png(const std::filesystem::path& path, ImageView image) {
  const Size size = image.format.size;
  // OpenCV has no read-only matrix.
  auto* pixels = const_cast<std::uint8_t*>(image.pixels);  // NOLINT(*-const-cast)
  cv::Mat bgr;
  cv::cvtColor(
      cv::Mat(size.height, size.width, image.format.depth == 8 ? CV_8UC4 : CV_16UC4, pixels), bgr,
      cv::COLOR_RGBA2BGR);
  std::vector<std::uint8_t> png;
  if (!cv::imencode(".png", bgr, png))
    throw Error({ErrorKind::output}, "could not encode {}. Free some memory.", path.string());
  write_file(path, {reinterpret_cast<const char*>(png.data()), png.size()});
}

}  // namespace stereoscope
