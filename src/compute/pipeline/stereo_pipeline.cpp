#include "compute/pipeline/stereo_pipeline.hpp"

#include <algorithm>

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

StereoPipeline::Shape::Shape(PipelineSetup given)
    : setup(std::move(given)), grader(grader_for(setup)) {
  for (std::size_t eye = 0; eye < setup.eyes.size(); ++eye)
    plans.at(eye)[1] = std::move(setup.eyes[eye].plan);
}

Target& StereoPipeline::Stages::free_target() {
  auto found = std::ranges::find_if(targets, [](const auto& target) { return !target->leased(); });
  if (found == targets.end()) found = targets.insert(found, make_target());
  std::iter_swap(targets.begin(), found);
  return *targets.front();
}

StereoPipeline::StereoPipeline(PipelineSetup setup, const ModeRequest& request)
    : shape_(std::move(setup)) {
  if (shape_.setup.has_gl_context) gl_queue_ = std::make_unique<gl::Queue>();
  select(request);
}

void StereoPipeline::select(const ModeRequest& request) {
  machine_ = Machine::probe(gl_queue_ != nullptr, request.engine);
  const std::vector<Mode> candidates =
      machine_.candidates(request, shape_.setup.destination, shape_.setup.for_depth);
  if (!request.engine && !machine_.cuda.problem.empty()) {
    log::info("using the {} engine, as {}", name_of(candidates.front().engine),
              machine_.cuda.cause);
  }
  for (const Mode& mode : candidates) {
    try {
      return rebuild(mode);
    } catch (const Error& failure) {
      if (&mode == &candidates.back()) throw;
      const Mode& next = *(&mode + 1);
      const bool has_interop =
          uses_cuda(next.engine) && shape_.setup.destination == Destination::textures;
      log::warn("{} Trying the {} engine{}.", failure.what(), name_of(next.engine),
                has_interop ? fmt::format(" with --interop {}", name_of(next.interop)) : "");
    }
  }
}

Backend& StereoPipeline::backend_for(EngineKind engine) {
  std::unique_ptr<Backend>& backend = backends_[engine_row(engine).make_backend];
  if (!backend) backend = make_backend(engine, gl_queue_.get());
  return *backend;
}

FramePool& StereoPipeline::pool_for(const Backend& backend) {
  const PipelineSetup& setup = shape_.setup;
  return shape_.pools.try_emplace(&backend, setup.buffer_bytes, setup.buffers, backend.allocator())
      .first->second;
}

const std::shared_ptr<const RemapPlan>& StereoPipeline::plan_for(std::size_t eye, bool rectify) {
  std::shared_ptr<const RemapPlan>& plan = shape_.plans.at(eye).at(rectify ? 1 : 0);
  if (plan) return plan;
  EyeSetup& setup = shape_.setup.eyes.at(eye);
  const Size upright = upright_size(setup.orientation, setup.format.size);
  plan = make_plan(setup, rectify ? std::move(*setup.table) : identity_table(upright));
  return plan;
}

void StereoPipeline::reconfigure(Mode mode) {
  if (!calibrated()) mode.rectify = wants_rectify_;
  rebuild(mode);
}

void StereoPipeline::rebuild(Mode mode) {
  const Destination destination = shape_.setup.destination;
  if (const std::string problem = machine_.problem_with(mode.engine); !problem.empty()) {
    throw Error({ErrorKind::device, "engine"}, "the {} engine cannot run: {}.",
                name_of(mode.engine), problem);
  }
  if (!offers(mode.engine, mode.demosaic)) {
    throw Error({ErrorKind::device, "demosaic"},
                "the {} engine has no {} demosaic. Use another engine, or malvar.",
                name_of(mode.engine), name_of(mode.demosaic));
  }
  if (destination == Destination::device && !uses_cuda(mode.engine)) {
    throw Error({ErrorKind::device, "engine"},
                "the {} engine leaves nothing in CUDA memory. Use cuda or opencv.",
                name_of(mode.engine));
  }
  const bool rectify = mode.rectify && !mode.mosaic && calibrated();
  Backend& backend = backend_for(mode.engine);
  pool_for(backend);
  auto stages = std::make_unique<Stages>();
  stages->mosaic = mode.mosaic;
  TargetSetup target{{}, spans_, gl_queue_.get()};
  for (std::size_t eye = 0; eye < eyes(); ++eye)
    target.formats.push_back({plan_for(eye, rectify)->table.size, depth()});
  stages->make_target = [=, &backend] { return backend.make_target(mode, destination, target); };
  stages->free_target();
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    EngineSetup engine{format(eye), plan_for(eye, rectify), mode.demosaic, depth(),
                       !grader().neutral()};
    if (mode.mosaic && is_mosaic(engine.format.pattern)) engine.format.pattern = Pattern::mono;
    stages->eyes.emplace_back(
        engine_row(mode.engine).make_engine(engine, backend.queue(eye)),
        counts_histograms() ? backend.make_histograms(eye, std::nullopt) : nullptr,
        backend.queue(eye), spans_, lane_of(eye));
  }
  if (shape_.current) run(*stages, *shape_.current);
  stages_ = std::move(stages);
  mode_ = mode;
  wants_rectify_ = mode.rectify;
  mode_.rectify = mode.rectify && calibrated();
}

template <typename Member>
void StereoPipeline::rebuild_with(Member& member, Member value) {
  std::swap(member, value);
  try {
    rebuild({mode_.engine, mode_.interop, mode_.demosaic, wants_rectify_, mode_.mosaic});
  } catch (...) {
    std::swap(member, value);
    throw;
  }
}

void StereoPipeline::set_colour(const ColourSettings& settings) {
  Grader changed = shape_.grader.with(settings);
  if (changed.neutral() != shape_.grader.neutral())
    return rebuild_with(shape_.grader, std::move(changed));
  shape_.grader = std::move(changed);
  if (shape_.current) run(*stages_, *shape_.current);
}

void StereoPipeline::set_histograms(bool wanted) {
  if (wanted != shape_.setup.histograms) rebuild_with(shape_.setup.histograms, wanted);
}

void StereoPipeline::set_tables(std::vector<RemapTable> tables) {
  auto plans = shape_.plans;
  for (std::size_t eye = 0; eye < eyes(); ++eye)
    plans.at(eye)[1] = make_plan(shape_.setup.eyes[eye], std::move(tables.at(eye)));
  rebuild_with(shape_.plans, std::move(plans));
}

void StereoPipeline::reshape(PipelineSetup setup) { rebuild_with(shape_, Shape(std::move(setup))); }

void StereoPipeline::process(const FramePair& pair) {
  // A window's pair is in a hurry, and makes do with the gains of the one before.
  if (shape_.setup.destination != Destination::textures) shape_.grader.measure(pair);
  run(*stages_, pair);
  shape_.current = pair;
}

void StereoPipeline::run(Stages& stages, const FramePair& pair) {
  Target& target = stages.free_target();
  spans_.begin_pair(processed_++);
  target.prepare();
  // Uploads go first, so that they cross the bus while a map waits.
  for (std::size_t eye = 0; eye < eyes(); ++eye) stages.eyes[eye].upload(pair.eyes.at(eye));
  if (!shape_.grader.has_measured()) shape_.grader.measure(pair);
  render(stages, target);
  for (EyePipeline& eye : stages.eyes) eye.after_publish();
}

void StereoPipeline::render(Stages& stages, Target& target) const {
  target.acquire();
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    Grade grade = shape_.grader.grade(eye);
    if (stages.mosaic) grade = {.black = grade.black, .white = grade.white, .gamma = grade.gamma};
    stages.eyes[eye].render(target.surface(eye), grade);
  }
  target.publish();
}

void StereoPipeline::finish_pair() {
  for (EyePipeline& eye : stages_->eyes) eye.finish_pair();
  if (shape_.current && shape_.setup.destination == Destination::textures)
    shape_.grader.measure(*shape_.current);
  spans_.collect();
}

FramePool& StereoPipeline::pool() { return pool_for(backend_for(mode_.engine)); }

std::shared_ptr<const PairOutput> StereoPipeline::lease() {
  return shape_.current ? stages_->targets.front()->lease() : nullptr;
}

EyeOutput StereoPipeline::texture(std::size_t eye) const {
  return shape_.current ? stages_->targets.front()->output(eye) : EyeOutput{};
}

Image StereoPipeline::read(std::size_t eye) { return stages_->targets.front()->read(eye); }

std::vector<Image> StereoPipeline::read_all() {
  std::vector<Image> images;
  for (std::size_t eye = 0; eye < eyes(); ++eye) images.push_back(read(eye));
  return images;
}

StereoPipeline::Rows StereoPipeline::rows() {
  const bool on_device = uses_cuda(mode_.engine);
  Target* target = stages_->targets.front().get();
  if (destination() == Destination::textures) {
    if (!stages_->rows) {
      stages_->rows = backend_for(mode_.engine)
                          .make_target(mode_, on_device ? Destination::device : Destination::host,
                                       target->setup());
    }
    target = stages_->rows.get();
    target->prepare();
    render(*stages_, *target);
  }
  Rows found{};
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    if (!on_device) target->await(eye);
    found.at(eye) = on_device ? target->surface(eye).rows : target->output(eye).pixels;
  }
  return found;
}

DepthDevice& StereoPipeline::depth_device() {
  Backend& backend = backend_for(mode_.engine);
  std::unique_ptr<DepthDevice>& device = depth_devices_[&backend];
  if (!device) device = backend.make_depth_device();
  return *device;
}

PipelineSetup StereoPipeline::rectified_setup() {
  PipelineSetup setup{
      .buffer_bytes = shape_.setup.buffer_bytes, .depth = depth(), .colour = grader().settings()};
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    const EyeSetup& own = shape_.setup.eyes[eye];
    setup.eyes.push_back({own.format, own.orientation, std::nullopt, own.levels,
                          calibrated() ? plan_for(eye, true) : nullptr});
  }
  return setup;
}

std::vector<Size> StereoPipeline::output_sizes() const {
  std::vector<Size> sizes;
  for (std::size_t eye = 0; eye < eyes(); ++eye) sizes.push_back(output_size(eye));
  return sizes;
}

const RemapTable& StereoPipeline::table(std::size_t eye) const {
  return shape_.plans.at(eye).at(rectifying() ? 1 : 0)->table;
}

const std::optional<Histogram>& StereoPipeline::histogram(std::size_t eye) const {
  return stages_->eyes.at(eye).histogram();
}

}  // namespace stereoscope
