#include "io/video/h264_encoder.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"

namespace stereoscope::video {
namespace {

struct EncoderKind {
  std::string_view name;
  /// A later value overrules an earlier one, if this release of the element knows it.
  std::string_view properties;
  std::string_view before = "videoconvert ! ";
  /// A client that joins needs the parameter sets with its first key frame.
  std::string_view after = " ! h264parse config-interval=-1";
  bool has_full_colour = false;
};

/// In the order in which they are tried.
constexpr std::array encoder_kinds{
    EncoderKind{"nvh264enc",
                "preset=low-latency-hq preset=p3 tune=ultra-low-latency zerolatency=true "
                "rc-mode=cbr bframes=0 bitrate={kilobits} gop-size={interval}"},
    EncoderKind{"nvv4l2h264enc",
                "maxperf-enable=true poc-type=2 insert-sps-pps=true insert-vui=true "
                "bitrate={bits} iframeinterval={interval} idrinterval={interval}",
                "nvvidconv ! video/x-raw(memory:NVMM),format=NV12 ! "},
    EncoderKind{"vah264enc", "b-frames=0 bitrate={kilobits} key-int-max={interval}"},
    EncoderKind{"vah264lpenc", "b-frames=0 bitrate={kilobits} key-int-max={interval}"},
    EncoderKind{"vaapih264enc",
                "max-bframes=0 rate-control=cbr bitrate={kilobits} keyframe-period={interval}"},
    EncoderKind{"v4l2h264enc",
                "extra-controls=controls,video_bitrate={bits},h264_i_frame_period={interval}",
                "videoconvert ! ",
                " ! video/x-h264,level=(string)4 ! h264parse config-interval=-1"},
    EncoderKind{"x264enc",
                "speed-preset=ultrafast tune=zerolatency bitrate={kilobits} key-int-max={interval}",
                "", "", true},
    EncoderKind{"openh264enc",
                "complexity=low rate-control=bitrate bitrate={bits} gop-size={interval}", ""},
};

int bit_rate_for(const VideoFormat& format, const EncoderChoice& choice) {
  constexpr double bits_per_pixel = 0.2;
  const double fitting = bits_per_pixel * static_cast<double>(format.size.area()) * format.fps;
  return static_cast<int>(choice.megabits ? *choice.megabits * 1e6
                                          : std::clamp(fitting, 1e6, 50e6));
}

EncoderPlan plan_for(const EncoderKind& kind, const VideoFormat& format,
                     const EncoderChoice& choice) {
  const bool full_colour = format.full_colour && kind.has_full_colour;
  const Size even{2 * divide_up(format.size.width, 2), 2 * divide_up(format.size.height, 2)};
  EncoderPlan plan{
      .name = std::string(kind.name),
      .elements = fmt::format("{}{} name=encoder{}", kind.before,
                              choice.element.empty() ? kind.name : choice.element, kind.after),
      .format = format,
      .input = {full_colour ? format.size : even, full_colour, 4},
      .bits_per_second = bit_rate_for(format, choice)};
  const std::string properties =
      fmt::format(fmt::runtime(kind.properties), fmt::arg("bits", plan.bits_per_second),
                  fmt::arg("kilobits", plan.bits_per_second / 1000),
                  fmt::arg("interval", std::clamp(std::lround(format.fps), 2L, 300L)));
  for (const std::string_view property : split(properties, " ")) {
    const std::string name(property.substr(0, property.find('=')));
    if (!contains(choice.element, " " + name + "="))
      plan.properties.emplace_back(name, property.substr(name.size() + 1));
  }
  return plan;
}

/// An element may be installed where its hardware is absent, busy or too small.
void try_encoder(const EncoderPlan& plan) {
  std::atomic<bool> encoded = false;
  H264Encoder encoder(plan, [&](GstSample* /*sample*/) { encoded = true; });
  encoder.encode(Image({plan.format.size}).view(), {}, {});
  if (!encoder.finish({}, Clock::now() + std::chrono::seconds(20)) || !encoded)
    throw Error("{} gave no frame.", plan.name);
}

std::vector<EncoderKind> encoders_to_try(const VideoFormat& format, const EncoderChoice& choice) {
  std::vector<EncoderKind> kinds(encoder_kinds.begin(), encoder_kinds.end());
  if (const std::vector<std::string_view> words = split(choice.element, " "); !words.empty()) {
    const auto known = std::ranges::find(kinds, words.front(), &EncoderKind::name);
    if (known != kinds.end()) return {*known};
    if (choice.megabits)
      log::warn("--bitrate has no effect on {}. Set its own property in --encoder", words.front());
    return {EncoderKind{words.front(), ""}};
  }
  start_gstreamer();
  std::erase_if(kinds, [](const EncoderKind& kind) {
    return !GstRef<GstElementFactory>(
        gstreamer().gst_element_factory_find(std::string(kind.name).c_str()));
  });
  // Not stable_partition, whose subrange Clang 14 cannot compile.
  if (format.full_colour)
    std::ranges::stable_sort(kinds, std::greater(), &EncoderKind::has_full_colour);
  return kinds;
}

std::string caps_of(const EncoderPlan& plan) {
  // The colorimetry is the limited range and BT.601's matrix, with BT.709's curve and primaries.
  std::string caps = plan.input.full_colour ? "format=Y444" : "format=I420,chroma-site=jpeg";
  caps += ",colorimetry=(string)2:4:5:1";
  // It becomes H.264's frame packing, by which a player finds the eyes. x264 always says there that
  // the left one comes first.
  if (const StatedLayout& layout = plan.format.layout; layout.split && !layout.right_first) {
    caps += fmt::format(",multiview-mode={}",
                        layout.split == Split::side_by_side ? "side-by-side" : "top-bottom");
  }
  return caps;
}

}  // namespace

EncoderPlan plan_encoder(const VideoFormat& format, const EncoderChoice& choice) {
  std::string failures;
  for (const EncoderKind& kind : encoders_to_try(format, choice)) {
    EncoderPlan plan = plan_for(kind, format, choice);
    try {
      try_encoder(plan);
    } catch (const Error& failure) {
      failures += fmt::format("{} ", failure.what());
      continue;
    }
    if (!failures.empty()) log::info("{}{} is used instead", failures, plan.name);
    if (format.full_colour && !plan.input.full_colour) {
      log::warn(
          "{} shares colour between neighbouring pixels, which mixes the eyes in this "
          "layout. x264enc does not",
          plan.name);
    }
    return plan;
  }
  throw Error({.option = "encoder"}, "no H.264 encoder works for {}. {}{}", to_string(format.size),
              failures,
              choice.element.empty()
                  ? "Install gstreamer1.0-plugins-ugly, which has x264enc, or give --encoder."
                  : "Check --encoder with gst-inspect-1.0, or leave it out.");
}

H264Encoder::H264Encoder(const EncoderPlan& plan, Deliver deliver)
    : input_(plan.input),
      deliver_(std::move(deliver)),
      pipeline_({plan.name, "", plan.input.size, plan.format.fps, caps_of(plan),
                 plan.elements + " ! video/x-h264,stream-format=byte-stream,alignment=au ! appsink "
                                 "name=coded sync=false enable-last-sample=false",
                 true}) {
  const Gstreamer& gst = gstreamer();
  const GstRef<GstElement> encoder(gst.gst_bin_get_by_name(pipeline_.bin(), "encoder"));
  for (const auto& [name, value] : plan.properties)
    set_if_known(encoder.get(), name.c_str(), value.c_str());
  sink_.reset(gst.gst_bin_get_by_name(pipeline_.bin(), "coded"));
  GstAppSinkCallbacks callbacks{};
  callbacks.new_sample = take_sample;
  gst.gst_app_sink_set_callbacks(GST_APP_SINK_CAST(sink_.get()), &callbacks, this, nullptr);
  pipeline_.prepare();
}

GstFlowReturn H264Encoder::take_sample(GstAppSink* sink, gpointer self) {
  if (const GstOwned<GstSample> sample{gstreamer().gst_app_sink_try_pull_sample(sink, 0)})
    static_cast<H264Encoder*>(self)->deliver_(sample.get());
  return GST_FLOW_OK;
}

void H264Encoder::encode(const ImageView& picture, Duration time, const std::stop_token& stop) {
  if (!pipeline_.push(to_yuv(picture, input_), time, stop)) pipeline_.fail("it has ended");
}

void H264Encoder::request_key_frame() {
  const Gstreamer& gst = gstreamer();
  gst.gst_element_send_event(
      sink_.get(), gst.gst_video_event_new_upstream_force_key_unit(GST_CLOCK_TIME_NONE, TRUE, 0));
}

}  // namespace stereoscope::video
