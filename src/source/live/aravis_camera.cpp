// GigE Vision and USB3 Vision cameras, which receive straight into the pool's buffers.
#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <span>
#include <utility>

#include "os/sleep.hpp"
#include "source/live/aravis.hpp"
#include "source/live/aravis_clock.hpp"

namespace stereoscope {
namespace {

using aravis::Owned;

// Before this version, the faster asynchronous mode keeps a processor busy while it waits.
constexpr ArvUvUsbMode usb_mode =
    ARAVIS_CHECK_VERSION(0, 8, 28) ? ARV_UV_USB_MODE_ASYNC : ARV_UV_USB_MODE_SYNC;

/// What a buffer that has come back holds.
struct Payload {
  enum class Kind { image, damaged, too_short, no_image, other_format };

  Kind kind = Kind::damaged;
  std::size_t offset = 0;  ///< Of the image, in the buffer.
  RawFormat format;
};

using Kind = Payload::Kind;

/// Each chunk is followed by its id and its length. Ids are the vendor's, so the image is known by
/// its size: exactly one chunk must have it.
Payload find_among_chunks(std::span<const std::uint8_t> bytes, const RawFormat& format, bool gige) {
  constexpr std::size_t word = 4;
  std::vector<std::size_t> images;
  std::size_t end = bytes.size();
  while (end >= 2 * word) {
    guint32 length = 0;
    std::memcpy(&length, &bytes[end - word], word);
    length = gige ? GUINT32_FROM_BE(length) : GUINT32_FROM_LE(length);
    if (length > end - 2 * word) break;
    end -= 2 * word + length;
    if (length >= format.frame_bytes() && length <= round_up(format.frame_bytes(), word))
      images.push_back(end);
  }
  if (end != 0 || images.size() != 1) return {Kind::no_image};
  return {Kind::image, images.front(), format};
}

/// `state` and `pixel_code` are what the camera was set to.
Payload find_image(ArvBuffer* buffer, const CameraState& state, ArvPixelFormat pixel_code,
                   bool gige) {
  const ArvBufferStatus status = arv_buffer_get_status(buffer);
  // Aravis gives the buffer back untouched for a payload that it does not know.
  if (status == ARV_BUFFER_STATUS_CLEARED) return {Kind::no_image};
  if (status != ARV_BUFFER_STATUS_SUCCESS) return {Kind::damaged};
  std::size_t received = 0;
  const auto* start = static_cast<const std::uint8_t*>(arv_buffer_get_data(buffer, &received));
  const std::span bytes(start, std::min(received, state.buffer_bytes));
  RawFormat format = state.format;
  const ArvBufferPayloadType type = arv_buffer_get_payload_type(buffer);
  // The second is Aravis's word for USB3 Vision's chunk payload.
  if (type == ARV_BUFFER_PAYLOAD_TYPE_CHUNK_DATA || type == ARV_BUFFER_PAYLOAD_TYPE_NO_DATA)
    return find_among_chunks(bytes, format, gige);
  const bool has_image = type == ARV_BUFFER_PAYLOAD_TYPE_IMAGE ||
                         type == ARV_BUFFER_PAYLOAD_TYPE_EXTENDED_CHUNK_DATA ||
                         type == ARV_BUFFER_PAYLOAD_TYPE_MULTIPART;
  if (!has_image || arv_buffer_get_n_parts(buffer) == 0) return {Kind::no_image};

  const Size size{arv_buffer_get_image_width(buffer), arv_buffer_get_image_height(buffer)};
  if (size != format.size || arv_buffer_get_image_pixel_format(buffer) != pixel_code) {
    // A frame that was cut off says how many rows it has.
    const bool cut_off = size.width == format.size.width && size.height < format.size.height;
    return {cut_off ? Kind::too_short : Kind::other_format};
  }
  int row_padding = 0;
  arv_buffer_get_image_padding(buffer, &row_padding, nullptr);
  if (row_padding > 0) format.padded_stride = format.row_bytes() + row_padding;
  const auto offset = static_cast<std::size_t>(
      static_cast<const std::uint8_t*>(arv_buffer_get_image_data(buffer, nullptr)) - start);
  // A truncated payload still closes as a success.
  if (offset + format.used_bytes() > bytes.size()) return {Kind::too_short};
  return {Kind::image, offset, format};
}

/// What is known of a camera from when it was last open.
struct AravisLastState {
  bool usb = false;
  std::vector<Feature> readout;
};

/// A device's thread holds a reference while it reports the device lost. If that were the last, the
/// thread would join itself, and GLib would end the program.
void release_last(ArvDevice* device) {
  const TimePoint deadline = Clock::now() + std::chrono::seconds(5);
  while (g_atomic_int_get(&G_OBJECT(device)->ref_count) > 1 && Clock::now() < deadline)
    sleep_for(std::chrono::milliseconds(1));
  g_object_unref(device);
}

class AravisCamera final : public Camera {
 public:
  AravisCamera(const std::string& id, std::shared_ptr<AravisLastState> last)
      : features_(aravis::connect(id, last->usb)), last_(std::move(last)) {
    ArvCamera* camera = features_.camera();
    device_.reset(ARV_DEVICE(g_object_ref(arv_camera_get_device(camera))));
    last_->usb = arv_camera_is_uv_device(camera) != 0;
    if (last_->usb) arv_camera_uv_set_usb_mode(camera, usb_mode);
    if (features_.is_gige()) {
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
      aravis::apply_exposure(features_, settings);
    } else {
      if (!std::exchange(configured_, true)) aravis::restore_readout(features_, last_->readout);
      aravis::apply_all(features_, settings);
    }
    state_ = aravis::read_state(features_, settings);
    std::vector<Feature> readout = aravis::read_readout(features_);
    pixel_code_ = features_.call("read its pixel format", arv_camera_get_pixel_format);
    // Only now is it sure that the camera was still there.
    last_->readout = std::move(readout);
    return state_;
  }

  std::optional<double> set_exposure(double microseconds) override {
    aravis::apply_exposure(features_, {.exposure_us = microseconds});
    return state_.exposure_us = aravis::read_exposure_us(features_);
  }

  void start(FramePool& pool) override {
    stream_.reset(
        features_.call("open a stream", arv_camera_create_stream, ArvStreamCallback{}, nullptr));
    if (features_.is_gige()) {
      // Aravis's automatic size is one payload, which the packets' overhead already overflows.
      const auto bytes =
          static_cast<int>(std::clamp<std::size_t>(4 * state_.buffer_bytes, 4 << 20, 256 << 20));
      g_object_set(stream_.get(), "socket-buffer", ARV_GV_STREAM_SOCKET_BUFFER_FIXED,
                   "socket-buffer-size", bytes, nullptr);
    }
    clock_.emplace(features_);
    refill(pool);
    features_.call("start", arv_camera_start_acquisition);
  }

  void stop() override {
    if (stream_ && !lost_) arv_camera_stop_acquisition(features_.camera(), nullptr);
    // The stream goes first: it writes to the buffers until it does.
    stream_.reset();
    lent_.clear();
    last_filled_ = {};
    usb_buffers_.clear();
  }

  Grab next(FramePool& pool, TimePoint deadline) override {
    if (lost_) throw Error("{} no longer answers. Check its power and cable.", features_.name());
    refill(pool);
    // Reading the clock must hold up neither a frame nor a software trigger.
    Owned<ArvBuffer> buffer(arv_stream_try_pop_buffer(stream_.get()));
    if (!buffer) {
      if (deadline - Clock::now() > std::chrono::milliseconds(5)) clock_->follow();
      const auto wait =
          std::chrono::duration_cast<std::chrono::microseconds>(deadline - Clock::now());
      buffer.reset(
          arv_stream_timeout_pop_buffer(stream_.get(), std::max<std::int64_t>(wait.count(), 0)));
    }
    last_filled_ = buffer ? std::move(lent_.extract(buffer.get()).mapped()) : BufferLease();
    if (!buffer) return {lent_.empty() ? Grab::Result::no_buffer : Grab::Result::nothing};
    return examine(buffer.get(), last_filled_, Clock::now());
  }

  void fire_trigger() override { features_.call("fire its trigger", arv_camera_software_trigger); }

  [[nodiscard]] std::string remedy_for_damage() const override {
    if (sent_no_image_) {
      return "they hold chunk data or another payload in which no image can be found. Switch that "
             "off, as with --set ChunkModeActive=false";
    }
    if (!features_.is_gige())
      return "USB transfers are failing. Raise usbcore.usbfs_memory_mb, lower --fps, or give each "
             "camera a controller of its own";
    return "packets are being lost. Raise net.core.rmem_max and the MTU, lower --fps, or space the "
           "packets with --set GevSCPD=N";
  }

 private:
  /// The caller owns a reference.
  ArvBuffer* buffer_over(std::uint8_t* data) {
    // Over GigE, a used ArvBuffer can come back untouched, with its old status.
    if (!last_->usb) return arv_buffer_new(state_.buffer_bytes, data);
    // Over USB, Aravis remembers each ArvBuffer's memory by the ArvBuffer's address. A new one at
    // an old address would be filled into the old memory, so each lasts as long as the stream.
    Owned<ArvBuffer>& lasting = usb_buffers_[data];
    if (!lasting) lasting.reset(arv_buffer_new(state_.buffer_bytes, data));
    return ARV_BUFFER(g_object_ref(lasting.get()));
  }

  void refill(FramePool& pool) {
    while (lent_.size() < most_buffers) {
      BufferLease lease = pool.try_acquire();
      if (!lease) return;
      ArvBuffer* buffer = buffer_over(lease.data());
      lent_.emplace(buffer, std::move(lease));
      arv_stream_push_buffer(stream_.get(), buffer);
    }
  }

  Grab examine(ArvBuffer* buffer, BufferLease lease, TimePoint arrival) {
    const Payload payload = find_image(buffer, state_, pixel_code_, features_.is_gige());
    if (payload.kind == Kind::other_format)
      throw Error("{} sends another format than it was set to.", features_.name());
    if (payload.kind == Kind::too_short) return {Grab::Result::too_short};
    if (payload.kind != Kind::damaged) sent_no_image_ = payload.kind == Kind::no_image;
    if (payload.kind != Kind::image) return {Grab::Result::damaged};
    const std::optional<FrameStamp> stamp =
        clock_->stamp(arv_buffer_get_frame_id(buffer), arv_buffer_get_timestamp(buffer), arrival);
    if (!stamp) return {Grab::Result::mistimed};
    return {Grab::Result::frame, {std::move(lease), payload.offset, payload.format, *stamp}};
  }

  std::atomic<bool> lost_ = false;  ///< Outlives the device, whose thread sets it.
  std::unique_ptr<ArvDevice, void (*)(ArvDevice*)> device_{nullptr, release_last};
  aravis::Features features_;
  std::shared_ptr<AravisLastState> last_;
  bool configured_ = false;
  CameraState state_;
  ArvPixelFormat pixel_code_ = 0;
  bool sent_no_image_ = false;
  std::optional<aravis::CameraClock> clock_;
  std::map<std::uint8_t*, Owned<ArvBuffer>> usb_buffers_;
  std::map<ArvBuffer*, BufferLease> lent_;
  /// Aravis's USB thread forgets a buffer just after handing it over. One that was lent again in
  /// that moment would never come back, so the last one rests until the next frame.
  BufferLease last_filled_;
  Owned<ArvStream> stream_;
};

}  // namespace

CameraOpener aravis_opener(const std::string& id) {
  return [id, last = std::make_shared<AravisLastState>()] {
    return std::make_unique<AravisCamera>(id, last);
  };
}

}  // namespace stereoscope
