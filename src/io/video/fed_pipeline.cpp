#include "io/video/fed_pipeline.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/passwords.hpp"
#include "base/text.hpp"

namespace stereoscope::video {
namespace {

constexpr std::chrono::milliseconds bus_interval(20);

GstClockTime to_clock_time(Duration time) { return std::chrono::nanoseconds(time).count(); }

std::string_view without_full_stop(std::string_view text) {
  return text.substr(0, text.find_last_not_of(". ") + 1);
}

/// GStreamer's message is often vague. The cause is in its details, after a line of source code.
std::string describe_error(GstMessage* message) {
  GError* error = nullptr;
  gchar* debug = nullptr;
  gstreamer().gst_message_parse_error(message, &error, &debug);
  const GstOwned<GError> failure(error);
  const GstOwned<gchar> details(debug);
  const std::vector<std::string_view> lines = split(details ? debug : "", "\n");
  const std::string_view what = without_full_stop(failure->message);
  if (lines.size() < 2) return std::string(what);
  return fmt::format("{}: {}", what, lines.back());
}

GstBuffer* wrap_frame(std::vector<std::uint8_t> frame) {
  using Bytes = std::vector<std::uint8_t>;
  auto* owned = new Bytes(std::move(frame));
  return gstreamer().gst_buffer_new_wrapped_full(
      GstMemoryFlags{}, owned->data(), owned->size(), 0, owned->size(), owned,
      [](gpointer bytes) { delete static_cast<Bytes*>(bytes); });
}

}  // namespace

FedPipeline::FedPipeline(Setup setup) : setup_(std::move(setup)) {
  const Gstreamer& gst = gstreamer();
  const auto [frames, seconds] = rate_as_fraction(setup_.fps);
  // As for a camera, a sink that keeps time allows one period for a frame to reach it.
  const std::string text =
      fmt::format(R"(appsrc name=stereoscope format=time is-live={} min-latency={} max-latency=-1 )"
                  R"(caps="video/x-raw,width={},height={},framerate={}/{},pixel-aspect-ratio=1/1,)"
                  R"(interlace-mode=progressive,{}" ! {})",
                  setup_.live, to_clock_time(period_of(setup_.fps)), setup_.size.width,
                  setup_.size.height, frames, seconds, setup_.caps, setup_.elements);
  std::string problem;
  pipeline_ = parse_pipeline(text, problem);
  if (!pipeline_) fail(problem);
  source_.reset(gst.gst_bin_get_by_name(bin(), "stereoscope"));
  bus_.reset(gst.gst_element_get_bus(pipeline_.get()));
  const GstRef<GstPad> pad(gst.gst_element_get_static_pad(source_.get(), "src"));
  gst.gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, count_taken, this, nullptr);
}

GstPadProbeReturn FedPipeline::count_taken(GstPad* /*pad*/, GstPadProbeInfo* /*info*/,
                                           gpointer self) {
  auto& pipeline = *static_cast<FedPipeline*>(self);
  ++pipeline.taken_;
  pipeline.on_taken_.notify();
  return GST_PAD_PROBE_OK;
}

void FedPipeline::prepare() { set_state(GST_STATE_PAUSED); }

void FedPipeline::set_state(GstState state) {
  const GstStateChangeReturn result = gstreamer().gst_element_set_state(pipeline_.get(), state);
  empty_bus();
  if (result == GST_STATE_CHANGE_FAILURE) fail("it does not start");
}

bool FedPipeline::push(std::vector<std::uint8_t> frame, Duration time,
                       const std::stop_token& stop) {
  // The pipeline's clock starts with the first frame.
  if (pushed_++ == 0) set_state(GST_STATE_PLAYING);
  GstBuffer* buffer = wrap_frame(std::move(frame));
  buffer->pts = buffer->dts = to_clock_time(time);
  buffer->duration = to_clock_time(period_of(setup_.fps));
  // If it refuses the frame, the bus says why.
  gstreamer().gst_app_src_push_buffer(GST_APP_SRC_CAST(source_.get()), buffer);
  for (empty_bus(); taken_ < pushed_ && !ended_ && !stop.stop_requested(); empty_bus())
    on_taken_.wait_for(bus_interval);
  return !ended_;
}

bool FedPipeline::finish(const std::stop_token& stop, TimePoint deadline) {
  if (pushed_ == 0) return true;
  gstreamer().gst_app_src_end_of_stream(GST_APP_SRC_CAST(source_.get()));
  while (!ended_ && !stop.stop_requested() && Clock::now() < deadline)
    empty_bus(to_clock_time(bus_interval));
  return ended_;
}

void FedPipeline::empty_bus(GstClockTime wait) {
  const Gstreamer& gst = gstreamer();
  while (const GstOwned<GstMessage> message{
      gst.gst_bus_timed_pop(bus_.get(), std::exchange(wait, 0))}) {
    if (message->type == GST_MESSAGE_ERROR) fail(describe_error(message.get()));
    if (message->type == GST_MESSAGE_LATENCY) gst.gst_bin_recalculate_latency(bin());
    ended_ = ended_ || message->type == GST_MESSAGE_EOS;
  }
}

void FedPipeline::fail(std::string_view why) const {
  throw Error("{} failed: {}.{}{}", setup_.name, hide_passwords(without_full_stop(why)),
              setup_.remedy.empty() ? "" : " ", setup_.remedy);
}

}  // namespace stereoscope::video
