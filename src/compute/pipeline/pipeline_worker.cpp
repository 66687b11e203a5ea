#include "compute/pipeline/pipeline_worker.hpp"

#include <algorithm>

#include "compute/cuda/device.hpp"
#include "os/thread.hpp"

namespace stereoscope {
namespace {

/// Gives the failure's message, or nothing.
template <typename Work>
std::string failure_of(const Work& work) {
  try {
    work();
    return {};
  } catch (const std::bad_alloc&) {
    return "out of memory. Close other programs, or give fewer --disparities.";
  } catch (const std::exception& failure) {
    return failure.what();
  }
}

PipelineSetup setup_for_worker(const WorkerRecipe& recipe) {
  PipelineSetup setup = recipe.setup;
  // The pipeline's current pair, and the next.
  setup.buffers = 2 * max_eyes;
  setup.destination = recipe.mode.engine == EngineKind::cuda && !recipe.on_host
                          ? Destination::device
                          : Destination::host;
  return setup;
}

}  // namespace

bool makes_same_pairs(const WorkerRecipe& one, const WorkerRecipe& other) {
  return one.mode == other.mode && one.output == other.output && one.matching == other.matching &&
         std::ranges::equal(one.setup.eyes, other.setup.eyes, {}, &EyeSetup::plan, &EyeSetup::plan);
}

ModeRequest worker_mode_for(const StereoPipeline& shown, std::optional<EngineKind> chosen) {
  const bool on_cuda =
      shown.machine().cuda.problem.empty() && uses_cuda(chosen.value_or(EngineKind::cuda));
  return {.engine = on_cuda ? EngineKind::cuda : EngineKind::cpu,
          .demosaic = shown.mode().demosaic};
}

class PipelineWorker::Stages {
 public:
  explicit Stages(const WorkerRecipe& recipe)
      : pipeline_(setup_for_worker(recipe), recipe.mode), on_host_(recipe.on_host) {
    if (recipe.output != DepthOutput::none)
      stage_.emplace(pipeline_, recipe.geometry, DepthRequest{recipe.output, recipe.matching});
  }

  FramePair copy(FramePair pair) {
    pipeline_.finish_pair();
    for (Frame& frame : pair.eyes) {
      BufferLease own = pipeline_.pool().try_acquire();
      if (!own)
        throw Error({ErrorKind::device},
                    "the {} engine has failed, and takes no more pairs. Start again.",
                    name_of(pipeline_.mode().engine));
      std::copy_n(frame.view().data, frame.format.used_bytes(), own.data() + frame.offset);
      frame.buffer = std::move(own);
    }
    return pair;
  }

  WorkerResult match(const Job& job) {
    if (job.colour != pipeline_.grader().settings()) pipeline_.set_colour(job.colour);
    pipeline_.process(job.pair);
    WorkerResult result{job.pair.index, job.pair.arrival, pipeline_.lease()};
    if (!stage_) return result;
    result.maps = stage_->run(job.look);
    result.axis = stage_->search().axis();
    if (!on_host_) result.spread = sample_spread(result);
    result.warning = stage_->search().doubt();
    return result;
  }

 private:
  /// From some of the rows. Waits for the device.
  std::optional<DisparitySpread> sample_spread(const WorkerResult& result) {
    const Size size = pipeline_.output_size(0);
    const int rows = std::min(size.height, 24);
    std::vector<float> sample(Size{size.width, rows}.area());
    DepthDevice& device = pipeline_.depth_device();
    // A copy to pageable memory would wait for the matcher on a busy core.
    device.queue().finish();
    for (int row = 0; row < rows; ++row) {
      const int y = (2 * row + 1) * size.height / (2 * rows);
      device.download(&sample[Size{size.width, row}.area()],
                      result.maps->disparity + Size{size.width, y}.area(),
                      sizeof(float) * size.width);
    }
    device.queue().finish();
    return spread_of(std::move(sample), 0.02, result.axis.direction);
  }

  StereoPipeline pipeline_;
  bool on_host_;
  std::optional<DepthStage> stage_;
};

PipelineWorker::PipelineWorker(std::function<void()> wake, CoreShare share)
    : wake_(std::move(wake)),
      thread_(
          start_thread([this, share, device = cuda::current_device()](const std::stop_token& stop) {
            cuda::use_device(device);
            run_in_background(share);
            work(stop);
          })) {}

void PipelineWorker::set_recipe(std::shared_ptr<const WorkerRecipe> recipe) {
  const std::scoped_lock lock(mutex_);
  wanted_ = std::move(recipe);
  result_.reset();
  changed_.notify_all();
}

bool PipelineWorker::offer(const FramePair& pair, const ColourSettings& colour,
                           DepthStage::Look look, Done done) {
  const std::scoped_lock lock(mutex_);
  if (!idle() || !usable_) return false;
  job_ = {pair, colour, look, std::move(done)};
  changed_.notify_all();
  return true;
}

std::optional<WorkerResult> PipelineWorker::poll() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(result_, std::nullopt);
}

void PipelineWorker::release_frames() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !job_; });
}

void PipelineWorker::wait_until_idle() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return idle(); });
}

void PipelineWorker::work(const std::stop_token& stop) {
  std::unique_ptr<Stages> stages;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !idle(); }) && !stop.stop_requested()) {
    busy_ = true;
    std::optional<WorkerResult> result;
    if (job_ && stages) {
      result = do_job(*stages, lock);
    } else {
      const std::shared_ptr<const WorkerRecipe> recipe = built_ = wanted_;
      lock.unlock();
      stages.reset();
      if (std::string failure =
              recipe ? failure_of([&] { stages = std::make_unique<Stages>(*recipe); }) : "";
          !failure.empty())
        result = WorkerResult{.warning = std::move(failure)};
      lock.lock();
      usable_ = stages != nullptr;
    }
    if (result && built_ == wanted_) result_ = std::move(result);
    busy_ = false;
    changed_.notify_all();
    lock.unlock();
    wake_();
    lock.lock();
  }
}

std::optional<WorkerResult> PipelineWorker::do_job(Stages& stages,
                                                   std::unique_lock<std::mutex>& lock) {
  Job job = job_.value();
  lock.unlock();
  std::string failure = failure_of([&] { job.pair = stages.copy(job.pair); });
  if (!failure.empty()) job.pair = {};
  lock.lock();
  job_.reset();
  changed_.notify_all();
  lock.unlock();
  WorkerResult result;
  if (failure.empty()) failure = failure_of([&] { result = stages.match(job); });
  if (!failure.empty()) result.warning = std::move(failure);
  if (job.done) job.done(result);
  lock.lock();
  return job.done ? std::nullopt : std::optional(std::move(result));
}

}  // namespace stereoscope
