#include <xcb/xcb.h>

#include <cstdlib>
#include <memory>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "support/screen.hpp"

namespace stereoscope::test {
namespace {

template <class Reply>
std::unique_ptr<Reply, void (*)(void*)> owned(Reply* reply) {
  if (!reply) throw std::runtime_error("the X server has no such window on its screen");
  return {reply, std::free};
}

}  // namespace

cv::Mat3b grab(const std::string& window) {
  const std::unique_ptr<xcb_connection_t, decltype(&xcb_disconnect)> connection(
      xcb_connect(nullptr, nullptr), xcb_disconnect);
  xcb_connection_t* const server = connection.get();
  const auto id = static_cast<xcb_window_t>(std::stoul(window));
  const auto size = owned(xcb_get_geometry_reply(server, xcb_get_geometry(server, id), nullptr));
  const auto request =
      xcb_get_image(server, XCB_IMAGE_FORMAT_Z_PIXMAP, id, 0, 0, size->width, size->height, ~0U);
  const auto image = owned(xcb_get_image_reply(server, request, nullptr));
  const cv::Mat pixels(size->height, size->width, CV_8UC4, xcb_get_image_data(image.get()));
  cv::Mat3b picture;
  cv::cvtColor(pixels, picture, cv::COLOR_BGRA2BGR);
  return picture;
}

}  // namespace stereoscope::test
