#pragma once

#include <opencv2/core/mat.hpp>

#include "image/raw_format.hpp"

namespace stereoscope::health {

/// A stored frame's sample values: one channel, or three for colour.
cv::Mat unpack(const RawView& frame);

/// Pixel for pixel, in the samples' own levels.
cv::Mat1w brightness(const cv::Mat& samples, Pattern pattern);

/// Brightness, pixel for pixel, with the scene's levels spread over 8 bits. It does not depend on
/// which Bayer pattern or depth was declared, so a fault in those hides no other.
cv::Mat1b to_grey(const cv::Mat& samples, Pattern pattern);

/// Shrunk, if need be, until its longer side is no more than this.
cv::Mat1b reduced(const cv::Mat1b& picture, int longest_side);

/// Brightness as a share of white, binned to 400 pixels or fewer, and so that a mosaic leaves no
/// pattern. Empty for a frame that is too thin.
cv::Mat1f small_levels(const cv::Mat& samples, double white);

/// The structure tensor's coherence: 1 if all edges are parallel, 0 if no direction leads.
double coherence(const cv::Mat1f& levels);

/// The same place in a picture of another size.
cv::Point2f rescaled(cv::Point2f point, cv::Size from, cv::Size to);

}  // namespace stereoscope::health
