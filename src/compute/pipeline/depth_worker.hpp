#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "compute/pipeline/depth_stage.hpp"

namespace stereoscope {

/// All that a worker needs to make a pipeline of its own.
struct DepthRecipe {
  PipelineSetup setup;
  ModeRequest mode;  ///< From `depth_mode_for`.
  StereoGeometry geometry;
  MatchOptions matching;
};

/// `cuda` if that works, unless the user has `chosen` an engine without it.
ModeRequest depth_mode_for(const StereoPipeline& shown, std::optional<EngineKind> chosen);

/// One pair's depth, finished. It is in CUDA's memory if the recipe's engine is `cuda`.
struct DepthResult {
  std::size_t index = 0;  ///< With `arrival`, as in its `FramePair`.
  TimePoint arrival;
  std::shared_ptr<const PairOutput> pictures;
  std::shared_ptr<const DepthMaps> maps;  ///< Null after a failure.
  DisparityAxis axis;
  std::optional<DisparitySpread> spread;  ///< Nothing if no pixel is known.
  std::string warning;                    ///< The failure, or a doubt.
};

/// Depth for a window. It rectifies and matches on a thread of its own, from a copy of the raw
/// pair, so it never holds up the pictures and does not depend on how they are shown.
/// Its calls are for one thread.
class DepthWorker : Immovable {
 public:
  /// `wake` is called from the other thread whenever that becomes idle.
  explicit DepthWorker(std::function<void()> wake);

  /// Earlier pairs give no result after this. Null frees the worker's memory.
  void set_recipe(std::shared_ptr<const DepthRecipe> recipe);
  /// Takes the pair only if it is idle, and says whether it did.
  bool offer(const FramePair& pair, const ColourSettings& colour, DepthStage::Look look);
  std::optional<DepthResult> poll();

  /// Waits until an offered pair has been copied. Call it before a pool goes.
  void release_frames();
  void wait_until_idle();

 private:
  struct Job {
    FramePair pair;
    ColourSettings colour;
    DepthStage::Look look;
  };
  class Stages;

  [[nodiscard]] bool idle() const { return !busy_ && !job_ && built_ == wanted_; }
  void work(const std::stop_token& stop);
  /// With the lock held before and after.
  DepthResult do_job(Stages& stages, std::unique_lock<std::mutex>& lock);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const DepthRecipe> wanted_;
  std::shared_ptr<const DepthRecipe> built_;
  bool usable_ = false;     ///< Whether `built_` could be built.
  std::optional<Job> job_;  ///< Until its frames are copied.
  bool busy_ = false;
  std::optional<DepthResult> result_;
  std::jthread thread_;
};

}  // namespace stereoscope
