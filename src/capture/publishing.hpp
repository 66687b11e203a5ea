#pragma once

#include <deque>

#include "capture/capture_core.hpp"
#include "compute/pipeline/pipeline_worker.hpp"
#include "publish/target_thread.hpp"

namespace stereoscope {

/// Sends a capture's pairs to the targets of `--to`. For the capture's thread.
///
/// Pictures come from the capture if it leaves them in host memory, and else from a worker. Depth
/// has another worker, so that it holds up no picture. Neither works unless a client wants it to.
class Publishing : Immovable {
 public:
  using Open = std::function<std::unique_ptr<Publisher>(const PublisherSetup&)>;

  /// The capture is prepared, and outlives this. Throws if a target cannot be opened.
  /// `open` is for tests, in place of the targets' own kinds.
  Publishing(CaptureCore& capture, bool lossless, const Open& open = {});

  /// It waits only for a lossless target.
  void offer(const FramePair& frames, const std::stop_token& stop = {});
  /// Call it before the capture's pools go.
  void release_frames();
  /// Whether any target still takes pairs.
  [[nodiscard]] bool is_open() const;
  /// Lets the last pairs arrive. A lossless target has until `stop`, and each has its patience.
  void finish(const std::stop_token& stop = {});

  [[nodiscard]] std::vector<TargetStatus> statuses() const;

 private:
  struct Worker {
    explicit Worker(CoreShare share) : thread([] {}, share) {}

    std::shared_ptr<const WorkerRecipe> recipe;
    std::size_t shape_changes = 0;
    std::string failure;  ///< The last that was told of. For the worker's thread.
    PipelineWorker thread;
  };
  using Deliver = void (TargetThread::*)(const OutgoingPair&);

  [[nodiscard]] Demand demand() const;
  [[nodiscard]] OutgoingPair describe(const FramePair& frames);
  /// Gives the worker the capture's current shape. False if that cannot give this output.
  bool follow_capture(Worker& worker, DepthOutput output);
  [[nodiscard]] WorkerRecipe recipe_for(DepthOutput output) const;
  void offer_to(Worker& worker, const FramePair& frames, OutgoingPair outgoing, Deliver deliver);

  CaptureCore& capture_;
  bool lossless_;
  std::shared_ptr<const SourceInfo> source_;
  std::size_t shape_changes_ = 0;
  bool has_calibration_ = false;  ///< Whether or not it fits.
  std::string refusal_;           ///< Why there was last no recipe.
  std::deque<TargetThread> targets_;
  std::optional<Worker> pictures_;
  std::optional<Worker> depth_;
};

/// Throws a UsageError for targets that make no sense, alone or together.
void check_targets(const Options& options);

}  // namespace stereoscope
