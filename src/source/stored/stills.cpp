#include "source/stored/stills.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "image/unpack.hpp"
#include "io/frames/sequence.hpp"

namespace stereoscope {
namespace {

/// Small and blurred, in shares of its mean, so that neither noise nor exposure counts.
cv::Mat1f thumbnail_of(Sequence& sequence, std::size_t index) {
  const RawFormat format = sequence.format_of(index);
  std::vector<std::uint8_t> bytes(format.used_bytes());
  sequence.read(index, bytes.data());
  const RawView frame{bytes.data(), format};
  cv::Mat1f spots(192, 256);
  for (int row = 0; row < spots.rows; ++row) {
    for (int column = 0; column < spots.cols; ++column) {
      // Even places have one colour of a mosaic.
      const int x = (column * format.size.width / spots.cols) & ~1;
      const int y = (row * format.size.height / spots.rows) & ~1;
      spots(row, column) = static_cast<float>(1 + read_sample(frame, x * format.channels(), y));
    }
  }
  cv::Mat1f shrunk;
  cv::resize(spots, shrunk, {64, 48}, 0, 0, cv::INTER_AREA);
  cv::blur(shrunk, shrunk, {5, 5});
  shrunk.convertTo(shrunk, CV_32F, 1 / cv::mean(shrunk)[0]);
  return shrunk;
}

/// The share of the picture that has changed, after the shift that fits best.
double changed_share(const cv::Mat1f& before, const cv::Mat1f& after) {
  constexpr int reach = 8;
  constexpr double clear_change = 0.15;
  const cv::Rect middle(reach, reach, after.cols - 2 * reach, after.rows - 2 * reach);
  cv::Mat1f errors;
  cv::matchTemplate(before, after(middle), errors, cv::TM_SQDIFF);
  cv::Point best;
  cv::minMaxLoc(errors, nullptr, nullptr, &best);
  const cv::Mat changed =
      cv::abs(before(cv::Rect(best, middle.size())) - after(middle)) > clear_change;
  return static_cast<double>(cv::countNonZero(changed)) / middle.area();
}

}  // namespace

bool holds_unrelated_stills(Sequence& sequence, std::size_t step) {
  const std::size_t count = sequence.count();
  if (count <= step || count != sequence.files().size()) return false;
  // Hundreds of files are seldom taken one by one, so they need more proof.
  const double most_in_a_film = count <= 100 ? 0.1 : 0.4;
  try {
    cv::Mat1f before = thumbnail_of(sequence, 0);
    for (std::size_t index = step; index < std::min(count, 3 * step); index += step) {
      const cv::Mat1f after = thumbnail_of(sequence, index);
      if (changed_share(before, after) <= most_in_a_film) return false;
      before = after;
    }
    return true;
  } catch (const Error&) {
    return false;  // Playing reports the damage.
  }
}

}  // namespace stereoscope
