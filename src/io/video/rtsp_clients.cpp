#include "io/video/rtsp_clients.hpp"

#include <algorithm>

namespace stereoscope::video {

std::shared_ptr<void> RtspClients::add(GstRef<GstElement> source) {
  auto client = std::make_shared<Client>();
  client->source = std::move(source);
  const std::scoped_lock lock(mutex_);
  std::erase_if(clients_, [](const auto& other) { return other.expired(); });
  clients_.push_back(client);
  ++newcomers_;
  return client;
}

std::size_t RtspClients::count() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count_if(clients_, [](const auto& client) { return !client.expired(); });
}

std::vector<std::shared_ptr<RtspClients::Client>> RtspClients::present() const {
  std::vector<std::shared_ptr<Client>> all;
  const std::scoped_lock lock(mutex_);
  for (const std::weak_ptr<Client>& client : clients_) {
    if (std::shared_ptr<Client> alive = client.lock()) all.push_back(std::move(alive));
  }
  return all;
}

void RtspClients::deliver(GstSample* sample) {
  const Gstreamer& gst = gstreamer();
  GstBuffer* frame = gst.gst_sample_get_buffer(sample);
  const bool is_key = !GST_BUFFER_FLAG_IS_SET(frame, GST_BUFFER_FLAG_DELTA_UNIT);
  // Some encoders shift their times.
  const GstClockTime time = gst.gst_segment_to_running_time(gst.gst_sample_get_segment(sample),
                                                            GST_FORMAT_TIME, frame->pts);
  for (const std::shared_ptr<Client>& client : present()) {
    auto* source = GST_APP_SRC_CAST(client->source.get());
    const std::uint64_t queued = gst.gst_app_src_get_current_level_bytes(source);
    // It starts again with an empty queue, or it would stay behind.
    client->needs_key_frame =
        client->needs_key_frame ? !is_key || queued > 0 : queued > queue_limit_;
    if (client->needs_key_frame) continue;
    if (!client->first_time) client->first_time = time;
    // It shares the frame's memory.
    auto* copy = GST_BUFFER_CAST(gst.gst_mini_object_copy(GST_MINI_OBJECT_CAST(frame)));
    copy->pts = time - *client->first_time;
    copy->dts = GST_CLOCK_TIME_NONE;
    if (is_key) gst.gst_app_src_set_caps(source, gst.gst_sample_get_caps(sample));
    client->needs_key_frame = gst.gst_app_src_push_buffer(source, copy) != GST_FLOW_OK;
  }
}

void RtspClients::end() {
  for (const std::shared_ptr<Client>& client : present())
    gstreamer().gst_app_src_end_of_stream(GST_APP_SRC_CAST(client->source.get()));
}

}  // namespace stereoscope::video
