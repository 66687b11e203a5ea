#include "io/frames/decode_picture.hpp"

#include <limits>
#include <opencv2/imgcodecs.hpp>

#include "base/error.hpp"
#include "io/frames/picture_headers.hpp"
#include "io/frames/tiff_page.hpp"

namespace stereoscope {
namespace {

cv::Mat decoded_or_empty(std::string_view bytes) {
  try {
    // A cv::Mat cannot be of constant memory, but this is only read.
    const cv::Mat input(1, static_cast<int>(bytes.size()), CV_8U, const_cast<char*>(bytes.data()));
    return cv::imdecode(input, cv::IMREAD_UNCHANGED);
  } catch (const cv::Exception&) {
    return {};
  }
}

DecodedPicture decode_with_opencv(std::string_view bytes, std::string_view name, Size size,
                                  std::string& scratch) {
  // OpenCV would fill in what is missing.
  if (is_png(bytes) && !png_chunk(bytes, "IEND"))
    throw Error("{} is cut short. Copy it again.", name);
  const cv::Mat decoded = decoded_or_empty(bytes);
  if (Size{decoded.cols, decoded.rows} != size ||
      (decoded.depth() != CV_8U && decoded.depth() != CV_16U)) {
    throw Error("{} is damaged, or a kind of picture that OpenCV cannot decode. Save it again.",
                name);
  }
  const RawFormat format{size, decoded.channels() < 3 ? Pattern::mono : Pattern::rgb,
                         decoded.depth() == CV_8U ? 8 : 16};
  check_format(format, name);
  scratch.resize(format.frame_bytes());
  cv::Mat frame(decoded.size(), CV_MAKETYPE(decoded.depth(), format.channels()), scratch.data());
  cv::mixChannels(decoded, frame,
                  format.channels() == 1 ? std::vector{0, 0} : std::vector{2, 0, 1, 1, 0, 2});
  DecodedPicture picture{{frame.data, format}};
  if (is_png(bytes) && png_chunk(bytes, "fdAT")) {
    picture.starts_video = true;
    picture.warning = fmt::format("{} holds several pictures, and only the first is shown", name);
  }
  return picture;
}

}  // namespace

Size picture_size(std::string_view bytes, std::string_view name) {
  if (is_tiff(bytes)) return tiff::first_size(bytes, name);
  if (const std::optional<Size> size = size_in_header(bytes)) return *size;
  throw Error("{} is damaged, or is not a JPEG, PNG, TIFF, BMP or WebP. Save it again.", name);
}

DecodedPicture decode_picture(std::string_view bytes, std::string_view name, std::string& scratch,
                              std::optional<Size> expected) {
  if (bytes.size() > static_cast<std::size_t>(std::numeric_limits<int>::max()))
    throw Error("{} passes the limit of 2 GiB for a picture. Check the file.", name);
  const Size size = picture_size(bytes, name);
  check_size(size, name);
  if (expected && size != *expected)
    throw Error("{} is {}, not {}.", name, to_string(size), to_string(*expected));
  if (is_tiff(bytes)) return tiff::decode_first(bytes, name, scratch);
  DecodedPicture picture = is_jpeg_picture(bytes) ? decode_jpeg(bytes, name, size, scratch)
                                                  : decode_with_opencv(bytes, name, size, scratch);
  picture.orientation = orientation_in_header(bytes);
  return picture;
}

}  // namespace stereoscope
