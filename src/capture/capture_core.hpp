#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stereoscope/capture.hpp>

#include "base/log.hpp"
#include "capture/input.hpp"
#include "compute/pipeline/depth_stage.hpp"

namespace stereoscope {

class PushedFrames;

/// The inside of a `StereoCapture`. The program's own clients use it for what is not public: raw
/// frames, the pipeline's timings, and taking a pair at the moment that a display wants it.
class CaptureCore : Immovable {
 public:
  /// Opens `options.sources`, unless it is given a `source`, and reads the calibration.
  CaptureCore(const Options& options, CaptureSetup setup,
              std::unique_ptr<FrameSource> source = nullptr);
  CaptureCore(const FrameFormat& frames, const Options& options, CaptureSetup setup);
  ~CaptureCore() override;

  /// Builds the pipeline. A window comes first, and needs `picture_size` for its own.
  void prepare(bool has_gl_context);
  /// Starts the source, or follows its change of shape. While the pipeline cannot take the new
  /// shape, every call throws.
  void keep_running();
  /// The next raw pair. Nothing if the source has ended, the time is up or `stop` is requested.
  std::optional<FramePair> wait(TimePoint deadline, const std::stop_token& stop);
  /// Its times, ids, sizes and geometry, with no pixels.
  [[nodiscard]] StereoPair describe(const FramePair& frames) const;
  /// The pair through the pipeline, as a lease.
  StereoPair process(const FramePair& frames);
  /// A pair of the program's own frames.
  FramePair copy_in(const void* left, const void* right,
                    const std::function<void(const void*, std::uint8_t*)>& copier = {});
  /// Throws if the capture has a source.
  [[nodiscard]] const RawFormat& pushed_format() const;
  /// Throws if `process` would give more leases than may be held.
  void check_leases() const;
  [[nodiscard]] bool finished() const;
  void seek(std::size_t index);

  // If one of these throws, nothing has changed.
  void set_options(const Options& wanted);
  void set_mode(const Mode& mode);
  void set_colour(const ColourSettings& colour);
  /// It only keeps them, for `options` and the recorder.
  void set_view(const ViewSettings& view);
  /// Reads the files even if they are the ones in use.
  void set_calibration(const Options& wanted);
  /// The calibration with its eyes turned, until the source or the calibration changes.
  void set_correction(std::vector<RemapTable> tables,
                      std::shared_ptr<const RectifiedRig> corrected);
  /// Goes on with other sources. Gives the old ones, whose recorder may still be writing.
  std::unique_ptr<Input> reopen(const Options& wanted, bool calibration_must_fit);
  /// Saves the flight recorder, once. For any thread.
  void save_recent_at_exit();

  /// Set before the source starts.
  struct Hooks {
    /// From the source's thread, for each pair and at the end.
    std::function<void()> on_news;
    /// When the frames or their calibration change.
    std::function<void()> on_change;
    /// For the frames of `Destination::none`.
    FramePool::Allocator allocator = make_heap_memory;
    /// Frames of more than 8 bits give pictures of 16, so that dark ones keep their detail.
    bool deep_pictures = false;
  } hooks;
  /// Blocks until the source is quiet. `keep_running` starts it again.
  void stop();

  [[nodiscard]] Options options() const;
  [[nodiscard]] const CaptureSetup& setup() const { return setup_; }
  [[nodiscard]] const std::shared_ptr<const log::Context>& log() const { return log_; }
  [[nodiscard]] Input& input() const { return *input_; }
  [[nodiscard]] FrameSource& source() const { return input_->source(); }
  /// Throws for `Destination::none`.
  [[nodiscard]] StereoPipeline& pipeline() const;
  [[nodiscard]] const StereoGeometry& geometry() const { return geometry_; }
  /// The same even while the pictures are left unrectified. Throws if the calibration that was
  /// given does not fit the frames.
  [[nodiscard]] StereoGeometry depth_geometry() const;
  [[nodiscard]] std::size_t eyes() const { return pictures_.size(); }
  [[nodiscard]] Size picture_size(std::size_t eye) const;
  /// Goes up when the pairs that follow have another format or calibration.
  [[nodiscard]] std::size_t shape_changes() const { return shape_changes_; }

 private:
  struct Shape {
    PipelineSetup pipeline;
    StereoGeometry rectified;
  };

  void read_first_shape();
  void follow_source();
  [[nodiscard]] Shape shape_of(const Input& input, bool calibration_must_fit) const;
  [[nodiscard]] PipelineSetup with_hooks(PipelineSetup setup) const;
  void reshape(Input& input, Shape shape, ColourSettings colour);
  void apply(const Options& wanted);
  /// After the pipeline has changed: the options, the recorder and the geometry follow.
  void follow_pipeline(Input& input, const ModeRequest& request);
  /// Makes the depth stage fit the pipeline, if depth is wanted. Throws if there can be none.
  void follow_with_depth();
  [[nodiscard]] bool calibration_misfits() const;

  CaptureSetup setup_;
  std::shared_ptr<const log::Context> log_;
  std::unique_ptr<PushedFrames> pushed_;
  /// These two have the pools, which outlive the source's frames.
  std::unique_ptr<StereoPipeline> pipeline_;
  std::optional<FramePool> raw_pool_;
  std::optional<DepthStage> depth_;
  std::unique_ptr<Input> input_;
  std::mutex input_mutex_;  ///< For replacing it, against `save_recent_at_exit`.
  bool saved_at_exit_ = false;

  PipelineSetup first_setup_;  ///< Until `prepare`.
  StereoGeometry rectified_;
  StereoGeometry geometry_;
  std::vector<Size> pictures_;
  std::size_t shape_changes_ = 0;
  bool must_reshape_ = false;
  std::exception_ptr misfit_;  ///< Why the last reshape failed.
  std::shared_ptr<const int> lease_count_ = std::make_shared<int>();  ///< Each lease has a copy.

  std::mutex mutex_;
  std::condition_variable_any news_;
  bool has_news_ = false;
  std::optional<RunningSource> running_;
};

/// Points the pair at these pixels or textures. Its lease is for the caller to set.
void attach_pictures(const PairOutput& output, StereoPair& pair);

/// Where a capture with these options logs.
std::shared_ptr<const log::Context> log_context(const Options& options, const CaptureSetup& setup);

}  // namespace stereoscope
