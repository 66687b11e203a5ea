#include "rig/board/markers.hpp"

#ifdef STEREOSCOPE_WITH_APRILTAG
#include <apriltag/apriltag.h>
// Debian 11's copy does not say so itself.
extern "C" {
#include <apriltag/tag36h11.h>
}

#include <memory>

namespace stereoscope {
namespace {

template <typename Object>
using TagObject = std::unique_ptr<Object, void (*)(Object*)>;
using TagFamily = TagObject<apriltag_family_t>;

/// 36h11 with a border of two bits.
TagFamily kalibr_family() {
  TagFamily handle(tag36h11_create(), tag36h11_destroy);
  apriltag_family_t& family = *handle;
  family.width_at_border += 2;
  family.total_width += 2;
  for (std::uint32_t i = 0; i < family.nbits; ++i) {
    ++family.bit_x[i];
    ++family.bit_y[i];
  }
  return handle;
}

}  // namespace

std::vector<Marker> detect_april_tags(const cv::Mat& picture) {
  const TagFamily family = kalibr_family();
  const TagObject<apriltag_detector_t> detector(apriltag_detector_create(),
                                                apriltag_detector_destroy);
  apriltag_detector_add_family_bits(detector.get(), family.get(), 1);
  detector->quad_decimate = 1;
  detector->qtp.min_white_black_diff = 15;
  image_u8_t image{picture.cols, picture.rows, static_cast<int>(picture.step), picture.data};
  const TagObject<zarray_t> detections(apriltag_detector_detect(detector.get(), &image),
                                       apriltag_detections_destroy);
  std::vector<Marker> tags;
  for (int i = 0; i < zarray_size(detections.get()); ++i) {
    const apriltag_detection_t* tag = nullptr;
    zarray_get(detections.get(), i, static_cast<void*>(&tag));
    // AprilTag goes anticlockwise from the bottom left, and its first pixel's centre is at 0.5.
    const auto corner = [&](int k) { return cv::Point2d(tag->p[k][0] - 0.5, tag->p[k][1] - 0.5); };
    tags.push_back({tag->id, {corner(3), corner(2), corner(1), corner(0)}});
  }
  return tags;
}

std::vector<cv::Mat> april_tag_bits(int count) {
  const TagFamily handle = kalibr_family();
  const apriltag_family_t& family = *handle;
  std::vector<cv::Mat> tags;
  for (int id = 0; id < count; ++id) {
    cv::Mat1b bits(family.width_at_border, family.width_at_border, std::uint8_t{0});
    for (std::uint32_t i = 0; i < family.nbits; ++i) {
      bits(static_cast<int>(family.bit_y[i]), static_cast<int>(family.bit_x[i])) =
          family.codes[id] >> (family.nbits - 1 - i) & 1U;
    }
    tags.push_back(bits);
  }
  return tags;
}

}  // namespace stereoscope
#else
namespace stereoscope {

std::vector<Marker> detect_april_tags(const cv::Mat& /*picture*/) { return {}; }

std::vector<cv::Mat> april_tag_bits(int /*count*/) { return {}; }

}  // namespace stereoscope
#endif
