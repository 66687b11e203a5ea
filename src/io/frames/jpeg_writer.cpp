// Through libjpeg itself: before 4.7, OpenCV cannot keep a colour for every pixel.
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <opencv2/imgproc.hpp>

// clang-format off
#include <jpeglib.h>
// clang-format on

#include "base/big_endian.hpp"
#include "base/error.hpp"
#include "io/frames/picture_writer.hpp"

namespace stereoscope {
namespace {

constexpr int jpeg_quality = 95;

/// JPS's, for an APP3 segment. Empty if it cannot say that layout.
std::string jps_descriptor(const StatedLayout& layout) {
  if (layout.split != Split::side_by_side && layout.split != Split::top_bottom) return {};
  const std::uint32_t order = layout.right_first ? 0 : 0x40000;
  const std::uint32_t arrangement = layout.split == Split::side_by_side ? 0x200 : 0x300;
  return "_JPSJPS_" + big_endian_bytes(4, 2) + big_endian_bytes(order | arrangement | 1, 4);
}

class JpegEncoder : Immovable {
 public:
  JpegEncoder() {
    state_.err = jpeg_std_error(&errors_);
    state_.client_data = this;
    errors_.error_exit = [](j_common_ptr state) {
      // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libjpeg's interface
      std::longjmp(static_cast<JpegEncoder*>(state->client_data)->escape_, 1);
    };
  }
  ~JpegEncoder() override {
    jpeg_destroy_compress(&state_);
    std::free(bytes_);  // NOLINT(cppcoreguidelines-no-malloc): libjpeg's
  }

  /// Empty if it fails. libjpeg leaves by longjmp, so nothing here may have a destructor.
  std::string_view encode(cv::Mat& picture, std::string_view descriptor) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libjpeg's interface
    if (setjmp(escape_) != 0) {
      bytes_ = nullptr;  // It may have been freed for a larger one.
      return {};
    }
    jpeg_create_compress(&state_);
    jpeg_mem_dest(&state_, &bytes_, &count_);
    state_.image_width = picture.cols;
    state_.image_height = picture.rows;
    state_.input_components = picture.channels();
    state_.in_color_space = picture.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&state_);
    jpeg_set_quality(&state_, jpeg_quality, TRUE);
    // Shared colours would mix the eyes of an anaglyph or an interleaved layout.
    state_.comp_info[0].h_samp_factor = state_.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&state_, TRUE);
    if (!descriptor.empty()) {
      jpeg_write_marker(&state_, JPEG_APP0 + 3, reinterpret_cast<const JOCTET*>(descriptor.data()),
                        static_cast<unsigned>(descriptor.size()));
    }
    while (state_.next_scanline < state_.image_height) {
      JSAMPLE* row = picture.ptr(static_cast<int>(state_.next_scanline));
      jpeg_write_scanlines(&state_, &row, 1);
    }
    jpeg_finish_compress(&state_);
    return {reinterpret_cast<const char*>(bytes_), count_};
  }

 private:
  jpeg_compress_struct state_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  unsigned char* bytes_ = nullptr;
  unsigned long count_ = 0;
};

}  // namespace

std::string encode_jpeg(ImageView image, const PictureStyle& style) {
  const Size size = image.format.size;
  // A cv::Mat cannot be of constant memory, but this is only read.
  const cv::Mat rgba(size.height, size.width, CV_8UC4, const_cast<std::uint8_t*>(image.pixels));
  cv::Mat picture;
  cv::cvtColor(rgba, picture, style.grey ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGBA2RGB);
  JpegEncoder encoder;
  const std::string_view bytes = encoder.encode(picture, jps_descriptor(style.layout));
  if (bytes.empty()) {
    throw Error({ErrorKind::output}, "could not encode a JPEG of {}. Free some memory, or use PNG.",
                to_string(size));
  }
  return std::string(bytes);
}

}  // namespace stereoscope
