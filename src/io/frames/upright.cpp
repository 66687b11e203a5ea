#include "io/frames/upright.hpp"

#include <opencv2/core.hpp>

namespace stereoscope {
namespace {

/// What a tag does to a frame, in this order.
struct TurnSteps {
  explicit TurnSteps(int orientation)
      : transpose(orientation > 4),
        reverse_x(orientation % 4 == 2 || orientation % 4 == 3),
        reverse_y(orientation % 4 == 3 || orientation % 4 == 0) {}

  bool transpose;
  bool reverse_x;
  bool reverse_y;
};

}  // namespace

RawFormat upright_format(RawFormat stored, int orientation) {
  const TurnSteps steps(orientation);
  Size& size = stored.size;
  if (steps.transpose) {
    size = {size.height, size.width};
    if (is_mosaic(stored.pattern))
      stored.pattern =
          pattern_at(Pattern::rggb, red_row(stored.pattern), red_column(stored.pattern));
  }
  stored.pattern = pattern_at(stored.pattern, steps.reverse_x ? size.width - 1 : 0,
                              steps.reverse_y ? size.height - 1 : 0);
  return stored;
}

void turn_upright(const RawView& stored, int orientation, std::uint8_t* out) {
  const TurnSteps steps(orientation);
  const RawFormat& format = stored.format;
  const int type = CV_MAKETYPE(format.bits == 8 ? CV_8U : CV_16U, format.channels());
  // A cv::Mat cannot be of constant memory, but this is only read.
  const cv::Mat from(format.size.height, format.size.width, type,
                     const_cast<std::uint8_t*>(stored.data));
  const Size size = upright_format(format, orientation).size;
  cv::Mat to(size.height, size.width, type, out);
  if (steps.transpose) {
    cv::transpose(from, to);
  } else {
    from.copyTo(to);
  }
  if (steps.reverse_x) cv::flip(to, to, 1);
  if (steps.reverse_y) cv::flip(to, to, 0);
}

StatedLayout upright_layout(StatedLayout stored, int orientation) {
  if (!stored.split || stored.split == Split::alternate) return stored;
  const TurnSteps steps(orientation);
  if (steps.transpose) {
    if (stored.split == Split::columns) return {.mixed = true};
    stored.split = stored.split == Split::top_bottom ? Split::side_by_side : Split::top_bottom;
  }
  if (stored.split == Split::top_bottom ? steps.reverse_y : steps.reverse_x)
    stored.right_first = !stored.right_first;
  return stored;
}

}  // namespace stereoscope
