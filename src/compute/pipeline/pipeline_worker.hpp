#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "compute/pipeline/depth_stage.hpp"
#include "os/background.hpp"

namespace stereoscope {

/// All that a worker needs to make a pipeline of its own.
struct WorkerRecipe {
  PipelineSetup setup;
  ModeRequest mode;  ///< From `worker_mode_for`.
  StereoGeometry geometry;
  MatchOptions matching;
  DepthOutput output = DepthOutput::disparity;
  /// Otherwise the `cuda` engine leaves its results in CUDA's memory.
  bool on_host = false;
};

/// For two recipes of one shape of the capture.
bool makes_same_pairs(const WorkerRecipe& one, const WorkerRecipe& other);

/// `cuda` if that works, unless the user has `chosen` an engine without it.
ModeRequest worker_mode_for(const StereoPipeline& shown, std::optional<EngineKind> chosen);

/// One pair's pictures and depth, finished. They are null after a failure.
struct WorkerResult {
  std::size_t index = 0;  ///< With `arrival`, as in its `FramePair`.
  TimePoint arrival;
  std::shared_ptr<const PairOutput> pictures;
  std::shared_ptr<const DepthMaps> maps;
  DisparityAxis axis;
  std::optional<DisparitySpread> spread;  ///< Nothing if no pixel is known, or `on_host`.
  std::string warning;                    ///< The failure, or a doubt.
};

/// Rectifies and matches on a thread of its own, from a copy of the raw pair. So it never holds up
/// its client's pictures, and does not depend on how they are shown.
/// Its calls are for one thread.
class PipelineWorker : Immovable {
 public:
  using Done = std::function<void(const WorkerResult&)>;

  /// `wake` is called from the other thread whenever that becomes idle.
  explicit PipelineWorker(std::function<void()> wake, CoreShare share = CoreShare::sixth);

  /// Earlier pairs give no result after this. Null frees the worker's memory.
  void set_recipe(std::shared_ptr<const WorkerRecipe> recipe);
  /// Takes the pair only if it is idle, and says whether it did. `done` gets the result on the
  /// worker's thread, in place of `poll`.
  bool offer(const FramePair& pair, const ColourSettings& colour, DepthStage::Look look,
             Done done = {});
  std::optional<WorkerResult> poll();

  /// Waits until an offered pair has been copied. Call it before a pool goes.
  void release_frames();
  void wait_until_idle();

 private:
  struct Job {
    FramePair pair;
    ColourSettings colour;
    DepthStage::Look look;
    Done done;
  };
  class Stages;

  [[nodiscard]] bool idle() const { return !busy_ && !job_ && built_ == wanted_; }
  void work(const std::stop_token& stop);
  /// With the lock held before and after.
  std::optional<WorkerResult> do_job(Stages& stages, std::unique_lock<std::mutex>& lock);

  std::function<void()> wake_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::shared_ptr<const WorkerRecipe> wanted_;
  std::shared_ptr<const WorkerRecipe> built_;
  bool usable_ = false;     ///< Whether `built_` could be built.
  std::optional<Job> job_;  ///< Until its frames are copied.
  bool busy_ = false;
  std::optional<WorkerResult> result_;
  std::jthread thread_;
};

}  // namespace stereoscope
