#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "compute/backend.hpp"
#include "compute/pipeline/eye_pipeline.hpp"
#include "compute/pipeline/grader.hpp"
#include "compute/pipeline/machine.hpp"
#include "image/orientation.hpp"

namespace stereoscope {

struct EyeSetup {
  RawFormat format;
  Orientation orientation;
  std::optional<RemapTable> table;  ///< For the upright frame; empty without a calibration.
  std::optional<FileLevels> levels;
  std::shared_ptr<const RemapPlan> plan;  ///< Another pipeline's, in place of `table`.
};

struct PipelineSetup {
  std::vector<EyeSetup> eyes;
  std::size_t buffer_bytes = 0;  ///< Of each buffer in the pool.
  std::size_t buffers = 4;
  Destination destination = Destination::host;
  bool has_gl_context = false;
  int depth = 8;
  bool histograms = false;
  ColourSettings colour;
  bool for_depth = false;  ///< See `Machine::candidates`.
};

/// Both eyes, from raw pairs to textures or memory. For one thread: the one whose OpenGL
/// context is current, if there is one. Its pools must outlive every frame taken from them.
class StereoPipeline : Immovable {
 public:
  /// Starts as `select` does.
  StereoPipeline(PipelineSetup setup, const ModeRequest& request);

  // These change both eyes, and show the current pair anew. If one throws, nothing has changed.
  /// Takes the best mode that satisfies the request, and logs why it passed over any.
  void select(const ModeRequest& request);
  /// Without a calibration, `mode.rectify` is ignored.
  void reconfigure(Mode mode);
  void set_colour(const ColourSettings& settings);
  void set_histograms(bool wanted);
  /// In place of a calibration's, or as the first: one an eye, as in `EyeSetup`.
  void set_tables(std::vector<RemapTable> tables);

  /// For frames of another format. It forgets the current pair and replaces the pools, so every
  /// other frame from them must be back. If it throws, nothing has changed.
  void reshape(PipelineSetup setup);

  /// Queues a pair's work. A CUDA engine blocks only for `host` and `shared` interop, `cpu` always.
  void process(const FramePair& pair);
  /// The work that can wait until the pair is on screen: returning buffers, histograms, timings.
  void finish_pair();

  /// Where the current engine reads frames fastest. Any pool's frames work with any engine.
  [[nodiscard]] FramePool& pool();
  /// The current pair's pixels, or null if there is no pair. Blocks only for a host destination.
  /// They never change while the lease is held, and it may outlive the pipeline. Release a lease on
  /// textures on the context's thread, and any other on any thread. Work that is queued on its
  /// stream before the release ends before the pixels are replaced or freed.
  std::shared_ptr<const PairOutput> lease();
  /// The current pair's texture, until the next change. It is 0 if there is none.
  [[nodiscard]] EyeOutput texture(std::size_t eye) const;
  /// A copy of the current pair's result. Blocks.
  Image read(std::size_t eye);
  std::vector<Image> read_all();

  using Rows = std::array<const std::uint8_t*, max_eyes>;
  /// The current pair's pictures in the memory of `depth_device`, until the next change.
  /// Textures are rendered a second time for it.
  Rows rows();
  /// The current engine's, or else the CPU. It lasts as long as the pipeline.
  DepthDevice& depth_device();
  /// For another pipeline that makes the same rectified pictures, and shares the tables.
  PipelineSetup rectified_setup();

  [[nodiscard]] const Mode& mode() const { return mode_; }
  [[nodiscard]] Destination destination() const { return shape_.setup.destination; }
  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] std::size_t eyes() const { return shape_.setup.eyes.size(); }
  [[nodiscard]] bool calibrated() const {
    return shape_.plans[0][1] || shape_.setup.eyes.at(0).table;
  }
  [[nodiscard]] bool rectifying() const { return mode_.rectify && !mode_.mosaic; }
  [[nodiscard]] bool counts_histograms() const { return shape_.setup.histograms; }
  [[nodiscard]] int depth() const { return shape_.setup.depth; }
  [[nodiscard]] const Grader& grader() const { return shape_.grader; }
  [[nodiscard]] const RawFormat& format(std::size_t eye) const {
    return shape_.setup.eyes.at(eye).format;
  }
  /// From the output to the stored frame.
  [[nodiscard]] const RemapTable& table(std::size_t eye) const;
  [[nodiscard]] Size output_size(std::size_t eye) const { return table(eye).size; }
  [[nodiscard]] std::vector<Size> output_sizes() const;
  [[nodiscard]] const std::optional<FramePair>& current_pair() const { return shape_.current; }
  [[nodiscard]] const std::optional<Histogram>& histogram(std::size_t eye) const;
  [[nodiscard]] SpanRecorder& spans() { return spans_; }
  /// Needs an OpenGL context.
  [[nodiscard]] WorkQueue& gl_queue() { return *gl_queue_; }

 private:
  /// What `reshape` replaces.
  struct Shape {
    explicit Shape(PipelineSetup given);

    PipelineSetup setup;
    Grader grader;
    /// For each eye, unrectified and rectified. Each is made when it is first used.
    std::array<std::array<std::shared_ptr<const RemapPlan>, 2>, max_eyes> plans;
    std::map<const Backend*, FramePool> pools;
    std::optional<FramePair> current;
  };
  /// What a mode switch replaces. The eyes go first, and so finish their work first.
  struct Stages {
    std::function<std::unique_ptr<Target>()> make_target;
    std::vector<std::unique_ptr<Target>> targets;  ///< The first has the current pair.
    std::unique_ptr<Target> rows;                  ///< Beside textures, once `rows` is called.
    std::deque<EyePipeline> eyes;
    bool mosaic = false;

    /// Brings a target that has no lease to the front.
    Target& free_target();
  };

  Backend& backend_for(EngineKind engine);
  FramePool& pool_for(const Backend& backend);
  const std::shared_ptr<const RemapPlan>& plan_for(std::size_t eye, bool rectify);
  /// `mode.rectify` becomes the wish to rectify.
  void rebuild(Mode mode);
  /// Puts a new value in a member and rebuilds the stages, or puts the old one back.
  template <typename Member>
  void rebuild_with(Member& member, Member value);
  void run(Stages& stages, const FramePair& pair);
  void render(Stages& stages, Target& target) const;

  Machine machine_;
  Mode mode_;
  bool wants_rectify_ = true;
  std::unique_ptr<WorkQueue> gl_queue_;
  SpanRecorder spans_;
  std::uint64_t processed_ = 0;
  std::map<decltype(EngineRow::make_backend), std::unique_ptr<Backend>> backends_;
  std::map<const Backend*, std::unique_ptr<DepthDevice>> depth_devices_;
  Shape shape_;
  std::unique_ptr<Stages> stages_;
};

}  // namespace stereoscope
