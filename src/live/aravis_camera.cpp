// GigE Vision and USB3 Vision cameras, which receive straight into the pool's buffers.
#include <algorithm>
#include <atomic>
#include <map>

#include "live/aravis.hpp"

namespace stereoscope {
namespace {

using aravis::Owned;

class AravisCamera final : public Camera {
 public:
  explicit AravisCamera(const std::string& id) : features_(aravis::connect(id)) {
    ArvCamera* camera = features_.camera();
    if (arv_camera_is_uv_device(camera) != 0)
      arv_camera_uv_set_usb_mode(camera, ARV_UV_USB_MODE_ASYNC);
    if (is_gige()) {
      if (arv_gv_device_is_controller(ARV_GV_DEVICE(arv_camera_get_device(camera))) == 0) {
        throw Error(
            "{} is controlled by another program. Close that, or wait a few seconds if it crashed.",
            features_.name());
      }
      // Root would get a raw socket, and so run other code than everyone else does.
      arv_camera_gv_set_stream_options(camera, ARV_GV_STREAM_OPTION_PACKET_SOCKET_DISABLED);
    }
    void (*on_lost)(ArvDevice*, std::atomic<bool>*) = [](ArvDevice* /*device*/,
                                                         std::atomic<bool>* lost) { *lost = true; };
    g_signal_connect_data(arv_camera_get_device(camera), "control-lost",
                          reinterpret_cast<GCallback>(on_lost), &lost_, nullptr, GConnectFlags{});
  }

  ~AravisCamera() override { stop(); }

  [[nodiscard]] std::string identity() const override { return features_.identity(); }

  CameraState configure(const CameraSettings& settings) override {
    if (stream_) {
      features_.apply_exposure(settings);
    } else {
      features_.apply_layout(settings);
      // The rate limits the exposure, and the exposure and other features limit the rate.
      features_.apply_rate(settings);
      features_.apply_exposure(settings);
      for (const Feature& feature : settings.features) features_.apply(feature);
      features_.apply_rate(settings);
    }
    state_ = features_.read_state(settings);
    pixel_code_ = features_.call("read its pixel format", arv_camera_get_pixel_format);
    return state_;
  }

  void start(FramePool& pool) override {
    stream_.reset(
        features_.call("open a stream", arv_camera_create_stream, ArvStreamCallback{}, nullptr));
    if (is_gige()) {
      // Aravis's automatic size is one payload, which the packets' overhead already overflows.
      const auto bytes =
          static_cast<int>(std::clamp<std::size_t>(4 * state_.buffer_bytes, 4 << 20, 256 << 20));
      g_object_set(stream_.get(), "socket-buffer", ARV_GV_STREAM_SOCKET_BUFFER_FIXED,
                   "socket-buffer-size", bytes, nullptr);
    }
    refill(pool);
    features_.call("start", arv_camera_start_acquisition);
  }

  void stop() override {
    if (stream_ && !lost_) arv_camera_stop_acquisition(features_.camera(), nullptr);
    // The stream goes first: it writes to the buffers until it does.
    stream_.reset();
    lent_.clear();
  }

  Capture next(FramePool& pool, TimePoint deadline) override {
    if (lost_) throw Error("{} no longer answers. Check its power and cable.", features_.name());
    refill(pool);
    const auto wait =
        std::chrono::duration_cast<std::chrono::microseconds>(deadline - Clock::now());
    const Owned<ArvBuffer> buffer(
        arv_stream_timeout_pop_buffer(stream_.get(), std::max<std::int64_t>(wait.count(), 0)));
    if (!buffer) return {lent_.empty() ? Capture::Result::no_buffer : Capture::Result::nothing};
    const TimePoint arrival = Clock::now();
    BufferLease lease = std::move(lent_.extract(buffer.get()).mapped());
    const bool holds_image = arv_buffer_get_status(buffer.get()) == ARV_BUFFER_STATUS_SUCCESS &&
                             arv_buffer_get_n_parts(buffer.get()) > 0;
    return holds_image ? examine(buffer.get(), std::move(lease), arrival)
                       : Capture{Capture::Result::damaged};
  }

  void fire_trigger() override { features_.call("fire its trigger", arv_camera_software_trigger); }

  [[nodiscard]] std::string remedy_for_damage() const override {
    if (!is_gige())
      return "USB transfers are failing. Raise usbcore.usbfs_memory_mb, lower --fps, or give each "
             "camera a controller of its own";
    return "packets are being lost. Raise net.core.rmem_max and the MTU, lower --fps, or space the "
           "packets with --set GevSCPD=N";
  }

 private:
  [[nodiscard]] bool is_gige() const { return arv_camera_is_gv_device(features_.camera()) != 0; }

  /// Each gets a new ArvBuffer, as a used one can come back untouched with its old status.
  void refill(FramePool& pool) {
    while (lent_.size() < most_buffers) {
      BufferLease lease = pool.try_acquire();
      if (!lease) return;
      ArvBuffer* buffer = arv_buffer_new(state_.buffer_bytes, lease.data());
      lent_.emplace(buffer, std::move(lease));
      arv_stream_push_buffer(stream_.get(), buffer);
    }
  }

  Capture examine(ArvBuffer* buffer, BufferLease lease, TimePoint arrival) const {
    RawFormat format = state_.format;
    const Size size{arv_buffer_get_image_width(buffer), arv_buffer_get_image_height(buffer)};
    if (size != format.size || arv_buffer_get_image_pixel_format(buffer) != pixel_code_) {
      // A frame that was cut off says how many rows it has.
      if (size.width == format.size.width && size.height < format.size.height)
        return {Capture::Result::too_short};
      throw Error("{} sends another format than it was set to.", features_.name());
    }
    int row_padding = 0;
    arv_buffer_get_image_padding(buffer, &row_padding, nullptr);
    if (row_padding > 0) format.padded_stride = format.row_bytes() + row_padding;

    std::size_t received = 0;
    arv_buffer_get_data(buffer, &received);
    const auto* image =
        static_cast<const std::uint8_t*>(arv_buffer_get_image_data(buffer, nullptr));
    const auto offset = static_cast<std::size_t>(image - lease.data());
    // A truncated payload still closes as a success.
    if (offset + format.used_bytes() > std::min(received, state_.buffer_bytes))
      return {Capture::Result::too_short};
    const Duration device_time = std::chrono::nanoseconds(arv_buffer_get_timestamp(buffer));
    const FrameStamp stamp{
        arv_buffer_get_frame_id(buffer),
        device_time > Duration::zero() ? device_time : arrival.time_since_epoch(), arrival};
    return {Capture::Result::frame, {std::move(lease), offset, format, stamp}};
  }

  std::atomic<bool> lost_ = false;  ///< Outlives the device, whose thread sets it.
  aravis::Features features_;
  CameraState state_;
  ArvPixelFormat pixel_code_ = 0;
  std::map<ArvBuffer*, BufferLease> lent_;
  Owned<ArvStream> stream_;
};

}  // namespace

CameraOpener aravis_opener(const std::string& id) {
  return [id] { return std::make_unique<AravisCamera>(id); };
}

}  // namespace stereoscope
