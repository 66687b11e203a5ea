#include "rig/board/markers.hpp"

#ifdef STEREOSCOPE_WITH_ARUCO
#include <opencv2/core.hpp>
// OpenCV 4.7 moved ArUco from its extra modules, and changed the interface.
#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 407
#include <opencv2/objdetect/aruco_detector.hpp>
#else
#include <opencv2/aruco.hpp>
#endif

namespace stereoscope {
namespace {

using MarkerCorners = std::vector<std::vector<cv::Point2f>>;

#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 407
cv::aruco::Dictionary opencv_dictionary(const MarkerDictionary& dictionary) {
  return cv::aruco::getPredefinedDictionary(dictionary.opencv_number);
}

void run_aruco(const cv::aruco::Dictionary& dictionary, const cv::aruco::DetectorParameters& wanted,
               const cv::Mat& picture, MarkerCorners& corners, std::vector<int>& ids) {
  cv::aruco::ArucoDetector(dictionary, wanted).detectMarkers(picture, corners, ids);
}
#else
cv::aruco::Dictionary opencv_dictionary(const MarkerDictionary& dictionary) {
  return {cv::aruco::getPredefinedDictionary(dictionary.opencv_number)};
}

void run_aruco(const cv::aruco::Dictionary& dictionary, const cv::aruco::DetectorParameters& wanted,
               const cv::Mat& picture, MarkerCorners& corners, std::vector<int>& ids) {
  cv::aruco::detectMarkers(picture, cv::makePtr<cv::aruco::Dictionary>(dictionary), corners, ids,
                           cv::makePtr<cv::aruco::DetectorParameters>(wanted));
}
#endif

}  // namespace

std::vector<Marker> detect_aruco_markers(const MarkerDictionary& dictionary,
                                         const cv::Mat& picture) {
  cv::aruco::DetectorParameters wanted;
  // The picture comes in several sizes, so one size of window is enough.
  wanted.adaptiveThreshWinSizeMin = wanted.adaptiveThreshWinSizeMax = 11;
#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR < 406
  // These drop an outline that they found only once. 10 is rounded up to 11.
  wanted.adaptiveThreshWinSizeMin = 10;
  wanted.adaptiveThreshWinSizeStep = 1;
#endif
  // By default a marker is lost if the white round it is narrow.
  wanted.minMarkerDistanceRate = 0.02;
  MarkerCorners corners;
  std::vector<int> ids;
  run_aruco(opencv_dictionary(dictionary), wanted, picture, corners, ids);
  std::vector<Marker> markers;
  for (std::size_t i = 0; i < ids.size(); ++i)
    markers.push_back({ids[i], {corners[i][0], corners[i][1], corners[i][2], corners[i][3]}});
  return markers;
}

std::vector<cv::Mat> aruco_marker_bits(const MarkerDictionary& dictionary, int count) {
  const cv::Mat codes = opencv_dictionary(dictionary).bytesList;
  std::vector<cv::Mat> markers(count);
  for (int id = 0; id < count; ++id) {
    const cv::Mat bits = cv::aruco::Dictionary::getBitsFromByteList(codes.row(id), dictionary.bits);
    cv::copyMakeBorder(bits, markers[id], 1, 1, 1, 1, cv::BORDER_CONSTANT);
  }
  return markers;
}

}  // namespace stereoscope
#else
namespace stereoscope {

std::vector<Marker> detect_aruco_markers(const MarkerDictionary& /*dictionary*/,
                                         const cv::Mat& /*picture*/) {
  return {};
}

std::vector<cv::Mat> aruco_marker_bits(const MarkerDictionary& /*dictionary*/, int /*count*/) {
  return {};
}

}  // namespace stereoscope
#endif
