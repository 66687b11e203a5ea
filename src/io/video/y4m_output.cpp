#include <fmt/format.h>

#include <utility>

#include "io/video/video_output.hpp"
#include "io/video/yuv.hpp"
#include "os/standard_output.hpp"

namespace stereoscope {
namespace {

class Y4mOutput final : public VideoOutput {
 public:
  explicit Y4mOutput(const VideoFormat& format) : format_{format.size, format.full_colour} {
    const auto [frames, seconds] = rate_as_fraction(format.fps);
    header_ =
        fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C{} XCOLORRANGE=LIMITED\n", format.size.width,
                    format.size.height, frames, seconds, format.full_colour ? "444" : "420jpeg");
  }

  bool write(Image picture, Duration /*time*/, const std::stop_token& stop) override {
    const std::vector<std::uint8_t> planes = video::to_yuv(picture.view(), format_);
    return output_.write(std::exchange(header_, "") + "FRAME\n", stop) &&
           output_.write({reinterpret_cast<const char*>(planes.data()), planes.size()}, stop);
  }

 private:
  video::YuvFormat format_;
  std::string header_;  ///< Until it is written.
  StandardOutput output_;
};

}  // namespace

std::unique_ptr<VideoOutput> open_y4m_output(const VideoFormat& format) {
  return std::make_unique<Y4mOutput>(format);
}

}  // namespace stereoscope
