#include <deque>
#include <future>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/every_pair.hpp"
#include "app/input.hpp"
#include "app/progress_bar.hpp"
#include "app/run_report.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "formats/png_writer.hpp"
#include "view/window.hpp"

namespace stereoscope {
namespace {

std::filesystem::path file_for(const Options& options, std::size_t eye, std::size_t pair) {
  return options.output / fmt::format("{}_{:06}.png", eye_name(eye), pair);
}

void prepare_folder(const Options& options, const SourceInfo& source) {
  std::error_code failure;
  std::filesystem::create_directories(options.output, failure);
  if (failure)
    throw Error("cannot make the folder {}: {}. Give another with -o.", options.output.string(),
                failure.message());
  // Past --frames too: a damaged pair makes the export reach further.
  for (std::size_t pair = 0; pair < source.pairs && !options.overwrite; ++pair) {
    for (std::size_t eye = 0; eye < source.eyes.size(); ++eye) {
      if (!std::filesystem::exists(file_for(options, eye, pair), failure)) continue;
      throw Error("{} is already there. Give another folder with -o, or add --overwrite.",
                  file_for(options, eye, pair).string());
    }
  }
}

/// A context only where the gl engine might be chosen; `auto` does without if there is no display.
std::unique_ptr<Window> context_for(const ModeRequest& mode) {
  const bool wanted =
      mode.engine ? mode.engine == EngineKind::gl : !cuda::device_status().problem.empty();
  try {
    return wanted ? Window::hidden() : nullptr;
  } catch (const Error& failure) {
    log::write(log::Level::debug, failure.what());
    return nullptr;
  }
}

/// Compresses on several threads, holding a bounded number of images.
class PngWriters {
 public:
  void add(std::filesystem::path path, Image image) {
    wait_until_at_most(std::clamp(std::thread::hardware_concurrency(), 2U, 16U) - 1);
    writing_.push_back(
        std::async(std::launch::async, write_png, std::move(path), std::move(image)));
  }

  void wait_until_at_most(std::size_t count) {
    for (; writing_.size() > count; writing_.pop_front()) writing_.front().get();
  }

 private:
  std::deque<std::future<void>> writing_;
};

}  // namespace

void run_export(const Options& options, const std::stop_token& stop) {
  if (options.output.empty()) throw UsageError("export needs a folder to write to. Give -o DIR");
  const std::unique_ptr<PairReader> reader = open_source(options);
  const SourceInfo& source = reader->info();
  PipelineSetup setup = pipeline_setup(options, source);
  const std::unique_ptr<Window> context = context_for(options.mode);
  setup.has_gl_context = context != nullptr;
  StereoPipeline pipeline(std::move(setup), options.mode);
  prepare_folder(options, source);
  RunReport report(options, pipeline);

  const std::size_t total =
      options.frames > 0 ? std::min<std::size_t>(options.frames, source.pairs) : source.pairs;
  std::optional<ProgressBar> progress(total);
  PngWriters writers;
  std::size_t written = 0;
  const SourceCounters counters =
      for_every_pair(*reader, pipeline.pool(), options.frames, stop, [&](const FramePair& pair) {
        pipeline.process(pair);
        for (std::size_t eye = 0; eye < pipeline.eyes(); ++eye)
          writers.add(file_for(options, eye, pair.index), pipeline.read(eye));
        pipeline.settle();
        progress->show(++written);
      });
  writers.wait_until_at_most(0);
  progress.reset();

  report.write(counters, {{"pairs_written", written}, {"folder", options.output.string()}});
  if (stop.stop_requested())
    throw Error("interrupted after {} of {} pairs, which are in {}.", written, total,
                options.output.string());
  log::info("wrote {} {} {}{} to {}", written,
            pipeline.mode().rectify ? "rectified" : "unrectified",
            pipeline.eyes() == max_eyes ? "pair" : "frame", written == 1 ? "" : "s",
            options.output.string());
}

}  // namespace stereoscope
