#include "pipeline/stereo_pipeline.hpp"

#include "core/error.hpp"
#include "core/log.hpp"
#include "engine/remap_plan.hpp"
#include "gl/queue.hpp"

namespace stereoscope {

StereoPipeline::StereoPipeline(PipelineSetup setup, const ModeRequest& request)
    : setup_(std::move(setup)),
      machine_(Machine::probe(setup_.has_gl_context)),
      calibrated_(setup_.eyes.at(0).table.has_value()) {
  if (setup_.has_gl_context) gl_queue_ = std::make_unique<gl::Queue>();
  const std::vector<Mode> candidates = machine_.candidates(request);
  if (!request.engine && !machine_.cuda.problem.empty()) {
    log::info("using the {} engine, as {}", name_of(candidates.front().engine),
              machine_.cuda.problem.substr(0, machine_.cuda.problem.find(". ")));
  }
  for (const Mode& mode : candidates) {
    try {
      reconfigure(mode);
      return;
    } catch (const Error& failure) {
      if (&mode == &candidates.back()) throw;
      log::warn("{} Trying {}.", failure.what(), to_string(*(&mode + 1)));
    }
  }
}

StereoPipeline::~StereoPipeline() = default;

StereoPipeline::Processor& StereoPipeline::processor_for(EngineKind engine) {
  Processor& processor =
      processors_.at(static_cast<std::size_t>(uses_cuda(engine) ? EngineKind::cuda : engine));
  if (!processor.backend) processor.backend = make_backend(engine, gl_queue_.get());
  if (!processor.pool) {
    processor.pool = std::make_unique<FramePool>(setup_.buffer_bytes, setup_.buffers,
                                                 processor.backend->allocator());
  }
  return processor;
}

const std::shared_ptr<const RemapPlan>& StereoPipeline::plan_for(std::size_t eye, bool rectify) {
  std::shared_ptr<const RemapPlan>& plan = plans_.at(eye).at(rectify ? 1 : 0);
  if (plan) return plan;
  EyeSetup& setup = setup_.eyes.at(eye);
  const Size stored = setup.format.size;
  RemapTable table =
      rectify ? std::move(*setup.table) : identity_table(setup.orientation.upright_size(stored));
  plan = std::make_shared<RemapPlan>(setup.orientation.fold_into(std::move(table), stored), stored);
  return plan;
}

void StereoPipeline::reconfigure(const Mode& mode) {
  if (const std::string problem = machine_.problem_with(mode.engine); !problem.empty()) {
    throw Error("the {} engine cannot run: {}.", name_of(mode.engine), problem);
  }
  const bool rectify = mode.rectify && calibrated_;
  Backend& backend = *processor_for(mode.engine).backend;
  auto stages = std::make_unique<Stages>();
  TargetSetup target{{}, spans_, gl_queue_.get()};
  for (std::size_t eye = 0; eye < eyes(); ++eye)
    target.formats.push_back({plan_for(eye, rectify)->table.size, setup_.depth});
  stages->target = backend.make_target(mode, setup_.destination, target);
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    const EngineSetup engine{setup_.eyes[eye].format, plan_for(eye, rectify), mode.demosaic,
                             setup_.depth};
    stages->eyes.emplace_back(
        backend.make_engine(mode.engine, engine, eye),
        setup_.histograms ? backend.make_histograms(eye, std::nullopt) : nullptr,
        backend.queue(eye), spans_, lane_of(eye));
  }
  if (current_) run(*stages, *current_);
  stages_ = std::move(stages);
  mode_ = mode;
  mode_.rectify = rectify;
}

void StereoPipeline::reshape(PipelineSetup setup) {
  const bool rectify = mode_.rectify || !calibrated_;
  stages_.reset();
  current_.reset();
  plans_ = {};
  for (Processor& processor : processors_) processor.pool.reset();
  setup_ = std::move(setup);
  calibrated_ = setup_.eyes.at(0).table.has_value();
  reconfigure({mode_.engine, mode_.interop, mode_.demosaic, rectify});
}

void StereoPipeline::process(const FramePair& pair) {
  run(*stages_, pair);
  current_ = pair;
}

void StereoPipeline::run(Stages& stages, const FramePair& pair) {
  spans_.begin_pair(processed_++);
  // Uploads go first, so that they cross the bus while a map waits.
  for (std::size_t eye = 0; eye < eyes(); ++eye) stages.eyes[eye].upload(pair.eyes.at(eye));
  stages.target->acquire();
  for (std::size_t eye = 0; eye < eyes(); ++eye)
    stages.eyes[eye].render(stages.target->surface(eye));
  stages.target->publish();
  for (EyePipeline& eye : stages.eyes) eye.after_publish();
}

void StereoPipeline::settle() {
  for (EyePipeline& eye : stages_->eyes) eye.settle();
  spans_.collect();
}

FramePool& StereoPipeline::pool() { return *processor_for(mode_.engine).pool; }

const gl::Texture* StereoPipeline::texture(std::size_t eye) const {
  return current_ ? stages_->target->texture(eye) : nullptr;
}

Image StereoPipeline::read(std::size_t eye) { return stages_->target->read(eye); }

Size StereoPipeline::output_size(std::size_t eye) const {
  return plans_.at(eye).at(mode_.rectify ? 1 : 0)->table.size;
}

const std::optional<Histogram>& StereoPipeline::histogram(std::size_t eye) const {
  return stages_->eyes.at(eye).histogram();
}

}  // namespace stereoscope
