#pragma once

#include <array>
#include <deque>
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
};

/// Both eyes, from raw pairs to textures or host memory. For one thread: the one whose OpenGL
/// context is current, if there is one. Its pools must outlive every frame taken from them.
class StereoPipeline : Immovable {
 public:
  /// Takes the best mode that satisfies the request, and logs why it passed over any.
  StereoPipeline(PipelineSetup setup, const ModeRequest& request);
  ~StereoPipeline() override;

  /// Switches both eyes, and shows the current pair anew. If it throws, nothing has changed.
  void reconfigure(const Mode& mode);

  /// These too show the current pair anew, and change nothing if they throw.
  void set_colour(const ColourSettings& settings);
  void set_histograms(bool wanted);
  /// In place of a calibration's: one an eye, as in `EyeSetup`.
  void set_tables(std::vector<RemapTable> tables);

  /// For frames of another format. Every frame from its pools must be back.
  void reshape(PipelineSetup setup);

  /// Queues a pair's work. A CUDA engine blocks only for `host` interop, `cpu` always.
  void process(const FramePair& pair);
  /// The work that can wait until the pair is on screen: returning buffers, histograms, timings.
  void finish_pair();

  /// Where the current engine reads frames fastest. Any pool's frames work with any engine.
  [[nodiscard]] FramePool& pool();
  /// Null before the first pair, and for a host destination.
  [[nodiscard]] const gl::Texture* texture(std::size_t eye) const;
  /// The current pair's result. Blocks.
  Image read(std::size_t eye);
  std::vector<Image> read_all();

  [[nodiscard]] const Mode& mode() const { return mode_; }
  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] std::size_t eyes() const { return setup_.eyes.size(); }
  [[nodiscard]] bool calibrated() const { return calibrated_; }
  [[nodiscard]] bool rectifying() const { return mode_.rectify && !mode_.mosaic; }
  [[nodiscard]] bool counts_histograms() const { return setup_.histograms; }
  [[nodiscard]] int depth() const { return setup_.depth; }
  [[nodiscard]] Target& target() { return *stages_->target; }
  [[nodiscard]] const Grader& grader() const { return grader_; }
  [[nodiscard]] const RawFormat& format(std::size_t eye) const {
    return setup_.eyes.at(eye).format;
  }
  /// From the output to the stored frame.
  [[nodiscard]] const RemapTable& table(std::size_t eye) const;
  [[nodiscard]] Size output_size(std::size_t eye) const { return table(eye).size; }
  [[nodiscard]] const std::optional<FramePair>& current_pair() const { return current_; }
  [[nodiscard]] const std::optional<Histogram>& histogram(std::size_t eye) const;
  [[nodiscard]] SpanRecorder& spans() { return spans_; }
  /// Needs an OpenGL context.
  [[nodiscard]] WorkQueue& gl_queue() { return *gl_queue_; }

 private:
  struct Processor {
    std::unique_ptr<Backend> backend;
    std::unique_ptr<FramePool> pool;
  };
  /// What a mode switch replaces. The eyes go first, and so finish their work first.
  struct Stages {
    std::unique_ptr<Target> target;
    std::deque<EyePipeline> eyes;
    bool mosaic = false;
  };

  Processor& processor_for(EngineKind engine);
  const std::shared_ptr<const RemapPlan>& plan_for(std::size_t eye, bool rectify);
  /// Puts a new value in a member and rebuilds the stages, or puts the old one back.
  template <typename Member>
  void rebuild_with(Member& member, Member value);
  void run(Stages& stages, const FramePair& pair);

  PipelineSetup setup_;
  Machine machine_;
  bool calibrated_;
  Grader grader_;
  Mode mode_;
  std::unique_ptr<WorkQueue> gl_queue_;
  SpanRecorder spans_;
  std::uint64_t processed_ = 0;
  std::array<Processor, count_of<EngineKind>> processors_;
  std::array<std::array<std::shared_ptr<const RemapPlan>, 2>, max_eyes> plans_;
  std::optional<FramePair> current_;
  std::unique_ptr<Stages> stages_;
};

}  // namespace stereoscope
