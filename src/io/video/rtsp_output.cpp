// Encodes the pictures once, for all the clients of one RTSP path.
#include "base/log.hpp"
#include "base/text.hpp"
#include "io/video/h264_encoder.hpp"
#include "io/video/libraries.hpp"
#include "io/video/rtsp_server.hpp"

namespace stereoscope {
namespace video {
namespace {

class RtspOutput final : public VideoOutput {
 public:
  RtspOutput(RtspAddress address, const VideoFormat& format, EncoderChoice choice)
      : choice_(std::move(choice)), server_(RtspServer::serve(address, clients_)) {
    address.port = server_->port();
    url_ = address.url();
    start_encoder(format);
    const bool local = address.host.starts_with("127.") || address.host == "::1";
    if (!local && address.user.empty())
      log::warn("{} asks for no password, so anyone who can reach it can watch", url_);
  }

  [[nodiscard]] bool has_reader() const override { return clients_->count() > 0; }

  bool change_format(const VideoFormat& format) override {
    start_encoder(format);
    return true;
  }

  bool write(Image picture, Duration time, const std::stop_token& stop) override {
    if (clients_->take_newcomers() > 0) {
      log::info("a client has joined {}, which now has {}", url_, clients_->count());
      encoder_->request_key_frame();
    }
    encoder_->encode(picture.view(), time, stop);
    return true;
  }

  void finish(const std::stop_token& stop) override {
    encoder_->finish(stop);
    clients_->end();
    while (has_reader() && !stop.stop_requested())
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

 private:
  void start_encoder(const VideoFormat& format) {
    // Hardware has few sessions.
    encoder_.reset();
    const EncoderPlan plan = plan_encoder(format, choice_);
    constexpr int queues_per_second = 4;
    clients_->set_queue_limit(
        static_cast<std::size_t>(plan.bits_per_second / 8 / queues_per_second));
    encoder_ = std::make_unique<H264Encoder>(
        plan, [clients = clients_](GstSample* sample) { clients->deliver(sample); });
    log::info("serving {} as H.264 of {} from {}", url_, to_string(plan.input.size), plan.name);
  }

  EncoderChoice choice_;
  std::string url_;
  std::shared_ptr<RtspClients> clients_ = std::make_shared<RtspClients>();
  std::shared_ptr<RtspServer> server_;
  std::unique_ptr<H264Encoder> encoder_;
};

}  // namespace
}  // namespace video

std::unique_ptr<VideoOutput> open_rtsp_output(const std::string& target, const VideoFormat& format,
                                              const EncoderChoice& encoder) {
  require_part(OptionalPart::rtsp_server, target);
  return std::make_unique<video::RtspOutput>(video::parse_rtsp_address(target), format, encoder);
}

}  // namespace stereoscope
