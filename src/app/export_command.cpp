#include <algorithm>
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
#include "core/text.hpp"
#include "formats/png_writer.hpp"
#include "view/window.hpp"

namespace stereoscope {
namespace {

std::filesystem::path file_for(const Options& options, std::size_t eye, std::size_t pair) {
  return options.output / fmt::format("{}_{:06}.png", eye_name(eye), pair);
}

bool is_exported(const std::string& name) {
  const std::vector<std::string_view> parts = split(name, "_.");
  return parts.size() == 3 && (parts[0] == "left" || parts[0] == "right") && parts[1].size() >= 6 &&
         std::ranges::all_of(parts[1], is_digit) && parts[2] == "png";
}

void prepare_folder(const Options& options) {
  std::error_code failure;
  std::filesystem::create_directories(options.output, failure);
  if (failure)
    throw Error("cannot make the folder {}: {}. Give another with -o.", options.output.string(),
                failure.message());
  for (const auto& entry : std::filesystem::directory_iterator(options.output)) {
    if (options.overwrite || !is_exported(entry.path().filename())) continue;
    throw Error("{} is already there. Give another folder with -o, or add --overwrite.",
                entry.path().string());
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

void run_export(const Options& given, const std::stop_token& stop) {
  if (given.output.empty()) throw UsageError("export needs a folder to write to. Give -o DIR");
  const Input input(given);
  const Options& options = input.options();
  FrameSource& source = input.source();
  PipelineSetup setup = input.pipeline_setup(input.calibration());
  const std::unique_ptr<Window> context = context_for(options.mode);
  const auto with_context = [&](PipelineSetup plain) {
    plain.has_gl_context = context != nullptr;
    return plain;
  };
  StereoPipeline pipeline(with_context(std::move(setup)), options.mode);
  prepare_folder(options);
  RunReport report(options, pipeline);

  const std::size_t total = input.pairs_to_come();
  std::optional<ProgressBar> progress(total);
  PngWriters writers;
  std::size_t written = 0;
  const auto save = [&](const FramePair& pair) {
    pipeline.process(pair);
    for (std::size_t eye = 0; eye < pipeline.eyes(); ++eye)
      writers.add(file_for(options, eye, pair.index), pipeline.read(eye));
    pipeline.settle();
    progress->show(++written);
  };
  const auto conclude = [&] {
    writers.wait_until_at_most(0);
    progress.reset();

    report.write(source, {{"pairs_written", written}, {"folder", options.output.string()}});
    if (const std::uint64_t lost = source.counters().drops["superseded"]; lost > 0) {
      log::warn(
          "{} pairs came faster than they could be saved, and their numbers are missing. Lower "
          "--fps.",
          lost);
    }
    if (stop.stop_requested() && total > 0)
      throw Error("interrupted after {} of {} pairs, which are in {}.", written, total,
                  options.output.string());
    log::info("wrote {} {} {}{} to {}", written,
              pipeline.mode().rectify ? "rectified" : "unrectified",
              pipeline.eyes() == max_eyes ? "pair" : "frame", written == 1 ? "" : "s",
              options.output.string());
  };
  while (!for_every_pair(source, pipeline.pool(), stop, save, conclude)) {
    pipeline.reshape(with_context(input.pipeline_setup(input.calibration())));
  }
}

}  // namespace stereoscope
