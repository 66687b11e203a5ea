// A user's GStreamer pipeline, ended by a sink of ours.
#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/passwords.hpp"
#include "base/text.hpp"
#include "io/video/gstreamer_sample.hpp"
#include "io/video/libraries.hpp"

namespace stereoscope {
namespace video {
namespace {

/// Pipelines that were written for OpenCV have a sink already.
std::string_view without_appsink(std::string_view pipeline) {
  const std::size_t link = pipeline.rfind('!');
  if (link == std::string_view::npos) return pipeline;
  const std::vector<std::string_view> last = split(pipeline.substr(link + 1), " \t\n");
  return last.empty() || last.front() == "appsink" ? pipeline.substr(0, link) : pipeline;
}

/// A server that goes away ends a pipeline in the same way as a file does.
bool is_meant_to_end(std::string_view pipeline) {
  return std::ranges::any_of(split("num-buffers filesrc file:// fdsrc", " "),
                             [&](std::string_view word) { return contains(pipeline, word); });
}

class GstreamerStream final : public VideoStream {
 public:
  GstreamerStream(const std::string& source, std::stop_token stop)
      : name_(hide_passwords(source)),
        stop_(std::move(stop)),
        meant_to_end_(is_meant_to_end(source)),
        converter_(name_) {
    build(without_appsink(std::string_view(source).substr(gstreamer_scheme.size())));
    live_ = set_state(GST_STATE_PAUSED) == GST_STATE_CHANGE_NO_PREROLL;
    // A camera's frames come at once, and never wait. Others keep their times, and none is dropped.
    const gboolean paced = live_ ? FALSE : TRUE;
    const gboolean dropping = live_ ? TRUE : FALSE;
    gstreamer().g_object_set(sink_.get(), "sync", paced, "drop", dropping, nullptr);
  }

  [[nodiscard]] bool is_live() const override { return live_; }

  bool next(StreamFrame& frame) override {
    if (!meant_to_end_ || !format_) return read(frame);
    // Started again, as after a failure, it would give the same frames for ever.
    try {
      const RawFormat before = *format_;
      if (!read(frame)) return false;
      if (frame.format == before) return true;
      log::warn("{} changes to {}, so it is played no further", name_, to_string(frame.format));
    } catch (const Error& failure) {
      log::warn("{} It is played no further.", failure.what());
    }
    return false;
  }

 private:
  bool read(StreamFrame& frame) {
    if (!std::exchange(playing_, true)) set_state(GST_STATE_PLAYING);
    const GstOwned<GstSample> sample = pull();
    if (!sample) return false;
    // The reader sets itself up for the first frame. The others would then come in a burst.
    if (!live_ && !format_) {
      set_state(GST_STATE_PAUSED);
      playing_ = false;
    }
    converter_.read(sample.get(), frame);
    format_ = frame.format;
    return true;
  }

  void build(std::string_view pipeline) {
    const Gstreamer& gst = gstreamer();
    const std::string text = fmt::format(
        R"({} ! appsink name=stereoscope caps="video/x-raw;video/x-bayer" max-buffers=2 )"
        "enable-last-sample=false",
        pipeline);
    std::string problem;
    pipeline_ = parse_pipeline(text, problem);
    if (!pipeline_) fail(problem);
    sink_.reset(gst.gst_bin_get_by_name(GST_BIN_CAST(pipeline_.get()), "stereoscope"));
    bus_.reset(gst.gst_element_get_bus(pipeline_.get()));
  }

  GstStateChangeReturn set_state(GstState state) {
    const GstStateChangeReturn result = gstreamer().gst_element_set_state(pipeline_.get(), state);
    if (result != GST_STATE_CHANGE_FAILURE) return result;
    empty_bus();
    fail("it does not start");
  }

  /// Null at the end.
  GstOwned<GstSample> pull() {
    while (!stop_.stop_requested()) {
      empty_bus();
      GstOwned<GstSample> sample(gstreamer().gst_app_sink_try_pull_sample(
          GST_APP_SINK_CAST(sink_.get()), 50 * GST_MSECOND));
      if (sample) return sample;
      if (ended_ && meant_to_end_) break;
      if (ended_) throw Error("{} has ended. Check what feeds it.", name_);
    }
    return nullptr;
  }

  /// Or its messages would pile up. Throws for an error among them.
  void empty_bus() {
    while (const GstOwned<GstMessage> message{gstreamer().gst_bus_pop(bus_.get())}) {
      ended_ = ended_ || message->type == GST_MESSAGE_EOS;
      if (message->type != GST_MESSAGE_ERROR) continue;
      GError* error = nullptr;
      gstreamer().gst_message_parse_error(message.get(), &error, nullptr);
      const GstOwned<GError> failure(error);
      fail(failure->message);
    }
  }

  [[noreturn]] void fail(std::string_view why) const {
    throw Error(
        "{} failed: {}. It must end in video/x-raw or video/x-bayer, with no sink. Try it in "
        "gst-launch-1.0.",
        name_, hide_passwords(why.substr(0, why.find_last_not_of('.') + 1)));
  }

  std::string name_;
  std::stop_token stop_;
  bool meant_to_end_;
  SampleConverter converter_;
  GstOwned<GstElement> sink_;
  GstOwned<GstBus> bus_;
  GstOwned<GstElement> pipeline_;  ///< Last, so that it stops first.
  bool live_ = false;
  bool playing_ = false;
  std::optional<RawFormat> format_;  ///< Of the last frame.
  bool ended_ = false;
};

}  // namespace
}  // namespace video

std::unique_ptr<VideoStream> open_gstreamer(const std::string& source,
                                            const std::stop_token& stop) {
  require_part(OptionalPart::gstreamer, source);
  return std::make_unique<video::GstreamerStream>(source, stop);
}

}  // namespace stereoscope
