#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/output.hpp"
#include "base/error.hpp"
#include "capture/capture_core.hpp"
#include "os/interrupt.hpp"

namespace stereoscope {
namespace {

/// Prints each frame as it comes: CSV rows, or the lines of one JSON document.
class HistogramPrinter {
 public:
  explicit HistogramPrinter(bool json) : json_(json) {}

  void add(std::size_t frame, std::size_t eye, const Histogram& histogram) {
    const std::string_view prefix = started_ ? (json_ ? "," : "") : start();
    print(std::string(prefix) +
          (json_ ? to_text(to_json(frame, eye, histogram), -1) : to_csv(frame, eye, histogram)));
    started_ = true;
  }

  void finish() const { print(std::string(started_ ? "" : start()) + (json_ ? "]}\n" : "")); }

 private:
  [[nodiscard]] std::string_view start() const {
    return json_ ? "{\"frames\":[\n" : "frame,eye,channel,peak,mean,clipped\n";
  }

  static std::string to_csv(std::size_t frame, std::size_t eye, const Histogram& histogram) {
    std::string rows;
    for (std::size_t channel = 0; channel < histogram.channels(); ++channel) {
      rows += fmt::format("{},{},{},{},{:.3f},{:.6f}\n", frame, eye_name(eye),
                          histogram.channel_name(channel), histogram.peak(channel),
                          histogram.mean(channel), histogram.clipped_share(channel));
    }
    return rows;
  }

  static Json to_json(std::size_t frame, std::size_t eye, const Histogram& histogram) {
    Json json{{"frame", frame}, {"eye", eye_name(eye)}, {"white", histogram.format.white()}};
    for (std::size_t channel = 0; channel < histogram.channels(); ++channel) {
      json["channels"][std::string(histogram.channel_name(channel))] = {
          {"peak", histogram.peak(channel)},
          {"mean", histogram.mean(channel)},
          {"clipped", histogram.clipped_share(channel)},
          {"bins", histogram.counts.at(channel).bins}};
    }
    return json;
  }

  bool json_;
  bool started_ = false;
};

/// CUDA's engines count on the GPU, and the others on the CPU.
EngineKind counting_engine(const ModeRequest& request) {
  if (request.engine && !uses_cuda(*request.engine)) return EngineKind::cpu;
  return Machine::probe(false).candidates(request).front().engine;
}

std::vector<RawFormat> formats_to_count(const FramePair& pair, const SourceInfo& source) {
  std::vector<RawFormat> formats;
  for (const EyeInfo& eye : source.eyes) {
    RawFormat& format = formats.emplace_back(pair.eyes.at(formats.size()).format);
    // A sensor may clip well below its largest sample.
    if (eye.levels && eye.levels->white > 0)
      format.white_level = std::min(eye.levels->white, format.white());
  }
  return formats;
}

}  // namespace

void run_histogram(const Options& options, const std::stop_token& stop) {
  std::unique_ptr<Backend> backend;
  const StereoCapture capture(options, {.destination = Destination::none});
  CaptureCore& core = capture.core();
  backend = make_backend(counting_engine(options.mode), nullptr);
  core.hooks.allocator = backend->allocator();
  HistogramPrinter printer(options.json);
  std::vector<std::unique_ptr<HistogramQueue>> queues;
  std::vector<RawFormat> formats;
  core.hooks.on_change = [&] { queues.clear(); };
  while (const std::optional<FramePair> pair = core.wait(TimePoint::max(), stop)) {
    if (queues.empty()) {
      formats = formats_to_count(*pair, core.source().info());
      for (const RawFormat& format : formats)
        queues.push_back(backend->make_histograms(queues.size(), format));
    }
    for (std::size_t eye = 0; eye < queues.size(); ++eye)
      queues[eye]->submit({pair->eyes.at(eye).view().data, formats[eye]});
    for (std::size_t eye = 0; eye < queues.size(); ++eye)
      printer.add(pair->index, eye, queues[eye]->wait());
  }
  printer.finish();
  if (stop.stop_requested() && core.source().cameras() == nullptr)
    throw Error("interrupted before the last frame.");
  start_exit_timeout();
}

}  // namespace stereoscope
