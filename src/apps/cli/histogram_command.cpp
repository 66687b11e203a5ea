#include <nlohmann/json.hpp>

#include "apps/cli/commands.hpp"
#include "apps/cli/every_pair.hpp"
#include "apps/cli/output.hpp"
#include "base/error.hpp"
#include "capture/input.hpp"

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

}  // namespace

void run_histogram(const Options& options, const std::stop_token& stop) {
  const Input input(options);
  FrameSource& source = input.source();
  const std::unique_ptr<Backend> backend = make_backend(counting_engine(options.mode), nullptr);
  HistogramPrinter printer(options.json);
  const auto conclude = [&] {
    printer.finish();
    if (stop.stop_requested() && source.cameras() == nullptr)
      throw Error("interrupted before the last frame.");
  };
  // Once for each shape that the source takes.
  for (bool concluded = false; !concluded;) {
    const SourceInfo info = source.info();
    FramePool pool(info.buffer_bytes, info.buffers, backend->allocator());
    std::vector<std::unique_ptr<HistogramQueue>> queues;
    std::vector<RawFormat> formats;
    for (const EyeInfo& eye : info.eyes) {
      RawFormat& format = formats.emplace_back(eye.format);
      // A sensor may clip well below its largest sample.
      if (eye.levels && eye.levels->white > 0)
        format.white_level = std::min(eye.levels->white, format.white());
      queues.push_back(backend->make_histograms(queues.size(), format));
    }
    const auto count = [&](const FramePair& pair) {
      for (std::size_t eye = 0; eye < queues.size(); ++eye)
        queues[eye]->submit({pair.eyes.at(eye).view().data, formats[eye]});
      for (std::size_t eye = 0; eye < queues.size(); ++eye)
        printer.add(pair.index, eye, queues[eye]->wait());
    };
    concluded = for_every_pair(source, pool, stop, count, conclude);
  }
}

}  // namespace stereoscope
