#include "compute/pipeline/stereo_pipeline.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/gl/queue.hpp"
#include "compute/maths/remap_plan.hpp"

namespace stereoscope {
namespace {

Grader grader_for(const PipelineSetup& setup) {
  std::vector<Grader::Eye> eyes;
  for (const EyeSetup& eye : setup.eyes) eyes.push_back({eye.format, eye.levels});
  return {eyes, setup.colour};
}

std::shared_ptr<const RemapPlan> make_plan(const EyeSetup& eye, RemapTable upright) {
  return std::make_shared<RemapPlan>(
      fold_into(eye.orientation, std::move(upright), eye.format.size), eye.format.size);
}

}  // namespace

StereoPipeline::StereoPipeline(PipelineSetup setup, const ModeRequest& request)
    : setup_(std::move(setup)),
      machine_(Machine::probe(setup_.has_gl_context)),
      calibrated_(setup_.eyes.at(0).table.has_value()),
      grader_(grader_for(setup_)) {
  if (setup_.has_gl_context) gl_queue_ = std::make_unique<gl::Queue>();
  const std::vector<Mode> candidates = machine_.candidates(request);
  if (!request.engine && !machine_.cuda.problem.empty()) {
    log::info("using the {} engine, as {}", name_of(candidates.front().engine),
              machine_.cuda.cause);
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
  plan = make_plan(setup, rectify
                              ? std::move(*setup.table)
                              : identity_table(upright_size(setup.orientation, setup.format.size)));
  return plan;
}

void StereoPipeline::reconfigure(const Mode& mode) {
  if (const std::string problem = machine_.problem_with(mode.engine); !problem.empty()) {
    throw Error({ErrorKind::device, "engine"}, "the {} engine cannot run: {}.",
                name_of(mode.engine), problem);
  }
  if (!offers(mode.engine, mode.demosaic)) {
    throw Error({ErrorKind::device, "demosaic"},
                "the {} engine has no {} demosaic. Use another engine, or malvar.",
                name_of(mode.engine), name_of(mode.demosaic));
  }
  const bool rectify = mode.rectify && !mode.mosaic && calibrated_;
  Backend& backend = *processor_for(mode.engine).backend;
  auto stages = std::make_unique<Stages>();
  stages->mosaic = mode.mosaic;
  TargetSetup target{{}, spans_, gl_queue_.get()};
  for (std::size_t eye = 0; eye < eyes(); ++eye)
    target.formats.push_back({plan_for(eye, rectify)->table.size, setup_.depth});
  stages->target = backend.make_target(mode, setup_.destination, target);
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    EngineSetup engine{format(eye), plan_for(eye, rectify), mode.demosaic, setup_.depth,
                       !grader_.neutral()};
    if (mode.mosaic && is_mosaic(engine.format.pattern)) engine.format.pattern = Pattern::mono;
    stages->eyes.emplace_back(
        backend.make_engine(mode.engine, engine, eye),
        setup_.histograms ? backend.make_histograms(eye, std::nullopt) : nullptr,
        backend.queue(eye), spans_, lane_of(eye));
  }
  if (current_) run(*stages, *current_);
  stages_ = std::move(stages);
  mode_ = mode;
  mode_.rectify = mode.rectify && calibrated_;
}

template <typename Member>
void StereoPipeline::rebuild_with(Member& member, Member value) {
  std::swap(member, value);
  try {
    reconfigure(mode_);
  } catch (const Error&) {
    member = std::move(value);
    throw;
  }
}

void StereoPipeline::set_colour(const ColourSettings& settings) {
  Grader changed = grader_.with(settings);
  if (changed.neutral() != grader_.neutral()) return rebuild_with(grader_, std::move(changed));
  grader_ = std::move(changed);
  if (current_) run(*stages_, *current_);
}

void StereoPipeline::set_histograms(bool wanted) {
  if (wanted != setup_.histograms) rebuild_with(setup_.histograms, wanted);
}

void StereoPipeline::set_tables(std::vector<RemapTable> tables) {
  auto plans = plans_;
  for (std::size_t eye = 0; eye < eyes(); ++eye)
    plans.at(eye)[1] = make_plan(setup_.eyes[eye], std::move(tables.at(eye)));
  rebuild_with(plans_, std::move(plans));
}

void StereoPipeline::reshape(PipelineSetup setup) {
  grader_ = grader_for(setup);
  const bool rectify = mode_.rectify || !calibrated_;
  stages_.reset();
  current_.reset();
  plans_ = {};
  for (Processor& processor : processors_) processor.pool.reset();
  setup_ = std::move(setup);
  calibrated_ = setup_.eyes.at(0).table.has_value();
  reconfigure({mode_.engine, mode_.interop, mode_.demosaic, rectify, mode_.mosaic});
}

void StereoPipeline::process(const FramePair& pair) {
  // A window's pair is in a hurry, and makes do with the gains of the one before.
  if (setup_.destination == Destination::host) grader_.measure(pair);
  run(*stages_, pair);
  current_ = pair;
}

void StereoPipeline::run(Stages& stages, const FramePair& pair) {
  spans_.begin_pair(processed_++);
  // Uploads go first, so that they cross the bus while a map waits.
  for (std::size_t eye = 0; eye < eyes(); ++eye) stages.eyes[eye].upload(pair.eyes.at(eye));
  if (!grader_.has_measured()) grader_.measure(pair);
  stages.target->acquire();
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    Grade grade = grader_.grade(eye);
    if (stages.mosaic) grade = {.black = grade.black, .white = grade.white, .gamma = grade.gamma};
    stages.eyes[eye].render(stages.target->surface(eye), grade);
  }
  stages.target->publish();
  for (EyePipeline& eye : stages.eyes) eye.after_publish();
}

void StereoPipeline::finish_pair() {
  for (EyePipeline& eye : stages_->eyes) eye.finish_pair();
  if (current_ && setup_.destination != Destination::host) grader_.measure(*current_);
  spans_.collect();
}

FramePool& StereoPipeline::pool() { return *processor_for(mode_.engine).pool; }

const gl::Texture* StereoPipeline::texture(std::size_t eye) const {
  return current_ ? stages_->target->texture(eye) : nullptr;
}

Image StereoPipeline::read(std::size_t eye) { return stages_->target->read(eye); }

std::vector<Image> StereoPipeline::read_all() {
  std::vector<Image> images;
  for (std::size_t eye = 0; eye < eyes(); ++eye) images.push_back(read(eye));
  return images;
}

const RemapTable& StereoPipeline::table(std::size_t eye) const {
  return plans_.at(eye).at(rectifying() ? 1 : 0)->table;
}

const std::optional<Histogram>& StereoPipeline::histogram(std::size_t eye) const {
  return stages_->eyes.at(eye).histogram();
}

}  // namespace stereoscope
