#include "capture/publishing.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/passwords.hpp"
#include "os/standard_output.hpp"
#include "rig/geometry/stereo_geometry.hpp"

namespace stereoscope {
namespace {

void attach(const WorkerResult& result, StereoPair& pair) {
  attach_pictures(*result.pictures, pair);
  if (result.maps) pair.depth = *result.maps;
  pair.lease = std::make_shared<std::array<std::shared_ptr<const void>, 2>>(
      std::array<std::shared_ptr<const void>, 2>{result.pictures, result.maps});
}

}  // namespace

void check_targets(const Options& options) {
  const std::vector<std::string>& targets = options.publish.targets;
  for (const std::string& target : targets) {
    target_kind_for(target);
    if (std::ranges::count(targets, target) > 1) {
      throw UsageError({.option = "to"}, "--to {} is given twice. Give it once",
                       hide_passwords(target));
    }
  }
  const auto is_rtsp = [](const std::string& target) { return target.starts_with("rtsp://"); };
  if ((!options.publish.encoder.empty() || options.publish.megabits) && !targets.empty() &&
      std::ranges::none_of(targets, is_rtsp))
    log::warn("--encoder and --bitrate have no effect without --to rtsp://");
  if (std::ranges::count(targets, "-") == 0) return;
  for (const auto& path :
       {options.stats, options.trace, options.screenshot, options.recording.file}) {
    if (!is_standard_output(path)) continue;
    throw UsageError({.option = "to"}, "{} and --to - are both standard output. Name another file",
                     path.string());
  }
  if (options.json) {
    throw UsageError({.option = "json"},
                     "--json and --to - both write to standard output. Use --stats FILE.json");
  }
}

Publishing::Publishing(CaptureCore& capture, bool lossless, const Open& open)
    : capture_(capture), lossless_(lossless) {
  const ErrorScope errors(ErrorKind::output);
  const Options options = capture.options();
  for (const std::string& target : options.publish.targets) {
    const PublisherSetup setup{target,
                               options,
                               capture.source().info(),
                               capture.picture_size(0),
                               capture.geometry(),
                               lossless,
                               capture.source().cameras() != nullptr};
    targets_.emplace_back(target, open ? open(setup) : target_kind_for(target).open(setup));
  }
  if (capture.setup().destination == Destination::host) return;
  // Ready before the first pair comes.
  follow_capture(pictures_.emplace(CoreShare::half), DepthOutput::none);
  pictures_->thread.wait_until_idle();
}

Demand Publishing::demand() const {
  Demand all;
  for (const TargetThread& target : targets_) {
    const Demand one = target.demand();
    all = {all.pictures || one.pictures, std::max(all.depth, one.depth)};
  }
  return all;
}

OutgoingPair Publishing::describe(const FramePair& frames) {
  if (shape_changes_ != capture_.shape_changes() || !source_) {
    shape_changes_ = capture_.shape_changes();
    source_ = std::make_shared<SourceInfo>(capture_.source().info());
    has_calibration_ = capture_.input().has_calibration();
  }
  const StereoPipeline& pipeline = capture_.pipeline();
  const Options& options = capture_.input().options();
  // A recording's exposures are on the clock of another run.
  const TimePoint taken = capture_.source().cameras() != nullptr
                              ? frames.eyes[0].stamp.exposed.value_or(frames.arrival)
                              : frames.arrival;
  return {capture_.describe(frames),
          options.view.presentation,
          source_,
          pipeline.calibrated() ? !pipeline.mode().rectify : has_calibration_,
          taken,
          std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count()};
}

void Publishing::offer(const FramePair& frames, const std::stop_token& stop) {
  const Demand wanted = demand();
  OutgoingPair outgoing = describe(frames);
  if (wanted.depth == DepthOutput::none) {
    // The matcher's memory is large.
    if (depth_ && std::exchange(depth_->recipe, nullptr)) depth_->thread.set_recipe(nullptr);
  } else if (follow_capture(depth_ ? *depth_ : depth_.emplace(CoreShare::half), wanted.depth)) {
    offer_to(*depth_, frames, outgoing, &TargetThread::offer_depth);
  }
  if (pictures_) {
    if (!follow_capture(*pictures_, DepthOutput::none)) return;
    if (wanted.pictures) return offer_to(*pictures_, frames, outgoing, &TargetThread::offer);
    outgoing.pair.geometry = pictures_->recipe->geometry;
  } else if (wanted.pictures) {
    outgoing.pair = capture_.process(frames);
  }
  for (TargetThread& target : targets_) {
    if (lossless_) target.wait_for_room(stop);
    target.offer(outgoing);
  }
}

WorkerRecipe Publishing::recipe_for(DepthOutput output) const {
  StereoPipeline& pipeline = capture_.pipeline();
  const Options& options = capture_.input().options();
  WorkerRecipe recipe{.setup = pipeline.rectified_setup(),
                      .mode = worker_mode_for(pipeline, options.mode.engine),
                      .geometry = capture_.geometry(),
                      .matching = options.matching,
                      .output = output,
                      .on_host = true};
  if (output == DepthOutput::none && !pipeline.mode().rectify) {
    recipe.mode.rectify = false;
  } else {
    recipe.geometry = capture_.depth_geometry();
  }
  return recipe;
}

bool Publishing::follow_capture(Worker& worker, DepthOutput output) {
  std::shared_ptr<const WorkerRecipe> recipe;
  try {
    recipe = std::make_shared<WorkerRecipe>(recipe_for(output));
    if (worker.recipe && worker.shape_changes == capture_.shape_changes() &&
        makes_same_pairs(*worker.recipe, *recipe))
      return true;
    if (output != DepthOutput::none && has_calibration_ && !capture_.pipeline().calibrated())
      throw Error("the source's calibration does not fit its frames. Give --calib.");
    if (output != DepthOutput::none)
      check_depth(output, recipe->geometry, capture_.pipeline().output_sizes());
  } catch (const Error& refusal) {
    recipe = nullptr;
    if (refusal_ != refusal.what()) log::warn("no depth is published: {}", refusal.what());
    refusal_ = refusal.what();
  }
  worker.shape_changes = capture_.shape_changes();
  if (std::exchange(worker.recipe, recipe) != recipe) worker.thread.set_recipe(recipe);
  return recipe != nullptr;
}

void Publishing::offer_to(Worker& worker, const FramePair& frames, OutgoingPair outgoing,
                          Deliver deliver) {
  if (const std::optional<WorkerResult> unbuilt = worker.thread.poll())
    log::write(log::Level::error, unbuilt->warning);
  outgoing.pair.geometry = worker.recipe->geometry;
  if (worker.recipe->output != DepthOutput::none) outgoing.left_unrectified = false;
  const bool accepted = worker.thread.offer(
      frames, capture_.pipeline().grader().settings(), DepthStage::Look::when_due,
      [this, &worker, outgoing = std::move(outgoing), deliver](const WorkerResult& result) mutable {
        // Each pair's message may differ in its figures.
        if (std::exchange(worker.failure, result.warning).empty() && !result.warning.empty())
          log::write(log::Level::warning, result.warning);
        if (!result.pictures) return;
        attach(result, outgoing.pair);
        for (TargetThread& target : targets_) std::invoke(deliver, target, outgoing);
      });
  if (accepted || deliver != &TargetThread::offer) return;
  for (TargetThread& target : targets_) target.skip();
}

void Publishing::release_frames() {
  if (pictures_) pictures_->thread.release_frames();
  if (depth_) depth_->thread.release_frames();
}

bool Publishing::is_open() const { return std::ranges::any_of(statuses(), &TargetStatus::is_open); }

void Publishing::finish(const std::stop_token& stop) {
  if (pictures_) pictures_->thread.wait_until_idle();
  if (depth_) depth_->thread.wait_until_idle();
  for (TargetThread& target : targets_) target.close();
  if (lossless_) targets_.front().wait_until_done(Clock::now() + std::chrono::years(100), stop);
  // After Ctrl-C too, a pipeline must get the chance to complete its file.
  const TimePoint start = Clock::now();
  for (TargetThread& target : targets_) target.wait_until_done(start + target.patience(), {});
  for (TargetThread& target : targets_) target.abandon();
}

std::vector<TargetStatus> Publishing::statuses() const {
  std::vector<TargetStatus> all;
  all.reserve(targets_.size());
  for (const TargetThread& target : targets_) all.push_back(target.status());
  return all;
}

}  // namespace stereoscope
