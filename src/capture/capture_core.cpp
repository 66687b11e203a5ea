#include "capture/capture_core.hpp"

#include "base/error.hpp"
#include "capture/open_source.hpp"
#include "capture/options/option_table.hpp"
#include "capture/source_recorder.hpp"
#include "rig/geometry/stereo_geometry.hpp"
#include "source/player.hpp"
#include "source/pushed_frames.hpp"

namespace stereoscope {
namespace {

Options checked(Options options, const CaptureSetup& setup) {
  check_options(options);
  if (setup.destination == Destination::none && setup.depth != DepthOutput::none)
    throw UsageError("depth is made from pictures. Give the capture a destination.");
  if (setup.destination != Destination::device) return options;
  options.mode.engine = options.mode.engine.value_or(EngineKind::cuda);
  if (!uses_cuda(*options.mode.engine)) {
    throw UsageError({.option = "engine"},
                     "the {} engine leaves nothing in CUDA memory. Use cuda or opencv.",
                     name_of(*options.mode.engine));
  }
  return options;
}

bool differ(const OptionSpec& spec, const Options& one, const Options& other) {
  return spec.texts(one) != spec.texts(other);
}

void refuse_fixed_changes(const Options& now, const Options& wanted, bool cameras) {
  Options changeable = now;
  if (cameras) {
    changeable.camera = wanted.camera;
    changeable.fps = wanted.fps;
  }
  for (const OptionSpec& spec : option_table()) {
    if (spec.is(OptionSpec::live) || spec.group == OptionGroup::calibration ||
        !differ(spec, changeable, wanted))
      continue;
    throw UsageError({.option = spec.key},
                     "--{} cannot change in an open capture. Open another one.", spec.key);
  }
}

std::int64_t to_nanoseconds(Duration time) { return std::chrono::nanoseconds(time).count(); }

/// A stored pair's or a ROS message's own time, or for cameras the time since 1970.
std::optional<Duration> time_of(const FramePair& pair, bool from_cameras) {
  if (!from_cameras || pair.own_time) return pair.own_time;
  // Taken once, so that a step of the wall clock is no gap.
  static const Duration boot_time =
      std::chrono::system_clock::now().time_since_epoch() - Clock::now().time_since_epoch();
  return boot_time + pair.eyes[0].stamp.exposed.value_or(pair.arrival).time_since_epoch();
}

}  // namespace

std::shared_ptr<const log::Context> log_context(const Options& options, const CaptureSetup& setup) {
  return std::make_shared<log::Context>(log::Context{options.verbosity, setup.log});
}

CaptureCore::CaptureCore(const Options& options, CaptureSetup setup,
                         std::unique_ptr<FrameSource> source)
    : setup_(std::move(setup)),
      log_(log_context(options, setup_)),
      input_(std::make_unique<Input>(checked(options, setup_), setup_, std::move(source))) {
  read_first_shape();
}

CaptureCore::CaptureCore(const FrameFormat& frames, const Options& options, CaptureSetup setup)
    : setup_(std::move(setup)), log_(log_context(options, setup_)) {
  const Options valid = checked(options, setup_);
  pushed_ = std::make_unique<PushedFrames>(frames, valid);
  // It never plays, and only describes the frames.
  input_ =
      std::make_unique<Input>(valid, setup_, std::make_unique<Player>(*pushed_, PlayOptions{}));
  read_first_shape();
}

CaptureCore::~CaptureCore() = default;

void CaptureCore::read_first_shape() {
  Shape shape = shape_of(*input_, true);
  first_setup_ = std::move(shape.pipeline);
  rectified_ = shape.rectified;
  for (const EyeSetup& eye : first_setup_.eyes)
    pictures_.push_back(eye.table ? eye.table->size
                                  : upright_size(eye.orientation, eye.format.size));
}

CaptureCore::Shape CaptureCore::shape_of(const Input& input, bool calibration_must_fit) const {
  std::optional<Calibration> calibration;
  // A recorder stores the calibration that was last loaded.
  if (setup_.destination != Destination::none || input.has_recorder())
    calibration = calibration_must_fit ? input.calibration() : input.calibration_if_it_fits();
  const SourceInfo info = input.source().info();
  const Options& options = input.options();
  Shape shape{{.buffer_bytes = info.buffer_bytes,
               .buffers = info.buffers,
               .destination = setup_.destination,
               .depth = options.depth,
               .histograms = options.histogram,
               .colour = options.colour,
               .for_depth = setup_.depth != DepthOutput::none || options.view.disparity},
              calibration ? geometry_of(*calibration) : StereoGeometry{}};
  for (std::size_t eye = 0; eye < info.eyes.size(); ++eye) {
    EyeSetup& made = shape.pipeline.eyes.emplace_back(
        EyeSetup{info.eyes[eye].format, options.orientation.at(eye), {}, info.eyes[eye].levels});
    if (calibration) made.table = std::move(calibration->tables.at(eye));
  }
  return shape;
}

PipelineSetup CaptureCore::with_hooks(PipelineSetup setup) const {
  if (hooks.deep_pictures && setup.eyes.at(0).format.bits > 8) setup.depth = 16;
  return setup;
}

void CaptureCore::prepare(bool has_gl_context) {
  PipelineSetup setup = with_hooks(std::move(first_setup_));
  if (setup_.destination == Destination::none) return;
  setup.has_gl_context = has_gl_context;
  ModeRequest request = input_->options().mode;
  // A recording may have been made with --no-rectify.
  if (setup_.depth != DepthOutput::none && input_->replay() != nullptr) request.rectify = true;
  pipeline_ = std::make_unique<StereoPipeline>(std::move(setup), request);
  follow_pipeline(*input_, request);
  follow_with_depth();
}

StereoPipeline& CaptureCore::pipeline() const {
  if (!pipeline_) throw UsageError("this capture makes no pictures. Give it a destination.");
  return *pipeline_;
}

Size CaptureCore::picture_size(std::size_t eye) const {
  return eye < eyes() ? pictures_[eye] : Size{};
}

void CaptureCore::keep_running() {
  if (pushed_)
    throw UsageError("this capture has no source. Call push, or make one that opens a source.");
  follow_source();
  if (misfit_) std::rethrow_exception(misfit_);
}

void CaptureCore::follow_source() {
  if (running_) {
    if ((!misfit_ && source().has_pair()) || !source().reshaped()) return;
    stop();
    must_reshape_ = true;
  }
  try {
    if (must_reshape_)
      reshape(*input_, shape_of(*input_, !setup_.survive_misfit), input_->options().colour);
  } catch (const Error&) {
    // The source runs on, or a camera could never take the settings that make it fit again.
    misfit_ = std::current_exception();
  }
  const bool raw = !pipeline_ || misfit_;
  raw_pool_.reset();
  if (raw)
    raw_pool_.emplace(source().info().buffer_bytes, source().info().buffers, hooks.allocator);
  running_.emplace(source(), raw ? *raw_pool_ : pipeline_->pool(), [this] {
    if (hooks.on_news) hooks.on_news();
    const std::scoped_lock lock(mutex_);
    has_news_ = true;
    news_.notify_one();
  });
}

void CaptureCore::stop() {
  if (!running_) return;
  running_.reset();
  must_reshape_ = must_reshape_ || source().reshaped();
}

void CaptureCore::reshape(Input& input, Shape shape, ColourSettings colour) {
  if (hooks.on_change) hooks.on_change();
  if (pipeline_) {
    // Levels are counted in samples, so those that were set for another depth mean nothing.
    if (shape.pipeline.eyes.front().format.bits != pipeline_->format(0).bits &&
        colour == pipeline_->grader().settings() && setup_.survive_misfit)
      colour.black = colour.white = std::nullopt;
    shape.pipeline.colour = colour;
    shape.pipeline.histograms = pipeline_->counts_histograms();
    shape.pipeline.has_gl_context = pipeline_->machine().gl.has_value();
    pipeline_->reshape(with_hooks(std::move(shape.pipeline)));
    rectified_ = shape.rectified;
    follow_pipeline(input, input_->options().mode);
  }
  ++shape_changes_;
  must_reshape_ = false;
  misfit_ = nullptr;
}

void CaptureCore::follow_pipeline(Input& input, const ModeRequest& request) {
  input.set_live(request, pipeline_->grader().settings(), input.options().view);
  pictures_ = pipeline_->output_sizes();
  geometry_ = pipeline_->rectifying() ? rectified_ : unrectified_geometry(pictures_);
  if (running_ && !misfit_) source().set_pool(pipeline_->pool());
}

bool CaptureCore::calibration_misfits() const {
  return !pipeline().calibrated() && !input_->options().calibration.empty();
}

StereoGeometry CaptureCore::depth_geometry() const {
  if (calibration_misfits()) {
    throw Error({ErrorKind::calibration, "calib"},
                "the calibration does not fit these frames, so there is no depth. Give their own.");
  }
  return pipeline_->calibrated() ? rectified_ : geometry_;
}

void CaptureCore::follow_with_depth() {
  if (setup_.depth == DepthOutput::none || (depth_ && depth_->fits(geometry_))) return;
  depth_.reset();
  if (calibration_misfits()) return;
  if (pipeline_->calibrated() && !pipeline_->rectifying()) {
    throw UsageError({.option = "no-rectify"},
                     "depth needs the rectified pictures. Leave out --no-rectify.");
  }
  depth_.emplace(*pipeline_, geometry_, DepthRequest{setup_.depth, input_->options().matching});
}

std::optional<FramePair> CaptureCore::wait(TimePoint deadline, const std::stop_token& stop) {
  if (pipeline_) pipeline_->finish_pair();
  for (keep_running(); !stop.stop_requested() && !finished(); keep_running()) {
    if (std::optional<FramePair> pair = source().take()) return pair;
    if (Clock::now() >= deadline) break;
    // A camera that changes its shape wakes nobody.
    std::unique_lock lock(mutex_);
    news_.wait_until(lock, stop, std::min(deadline, Clock::now() + std::chrono::milliseconds(100)),
                     [this] { return std::exchange(has_news_, false); });
  }
  return std::nullopt;
}

bool CaptureCore::finished() const {
  return running_ && (input_->time_is_up() || source().finished());
}

void CaptureCore::seek(std::size_t index) {
  const std::size_t pairs = source().info().pairs;
  if (pairs == 0) throw UsageError("only stored pairs can be sought. Take the next one.");
  if (index >= pairs) throw UsageError("there is no pair {}: the last is {}.", index, pairs - 1);
  // Stopping drops the pair that was read ahead, and lets a source that has ended start again.
  stop();
  source().seek(index);
  // So that what follows does not depend on the search range of the pairs before.
  depth_.reset();
}

const RawFormat& CaptureCore::pushed_format() const {
  if (!pushed_)
    throw UsageError("this capture has a source. Call next, or make one for your own frames.");
  return pushed_->format();
}

FramePair CaptureCore::copy_in(const void* left, const void* right,
                               const PushedFrames::Copier& copier) {
  static_cast<void>(pushed_format());
  pipeline().finish_pair();
  return pushed_->copy(left, right, pipeline_->pool().acquire(), copier);
}

void CaptureCore::check_leases() const {
  if (std::cmp_less_equal(lease_count_.use_count(), setup_.most_held)) return;
  throw UsageError("{} pairs are held already. Drop one, or raise most_held.",
                   lease_count_.use_count() - 1);
}

void attach_pictures(const PairOutput& output, StereoPair& pair) {
  pair.stream = output.stream;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    EyeImage& image = eye == 0 ? pair.left : pair.right;
    const auto& [format, pixels, texture] = output.eyes.at(eye);
    if (format.size.width == 0) continue;
    image = {format.size, format.depth, pixels,       pixels != nullptr ? format.row_bytes() : 0,
             texture,     image.id,     image.time_ns};
  }
}

StereoPair CaptureCore::describe(const FramePair& frames) const {
  StereoPair pair{.index = frames.index, .geometry = geometry_};
  if (const auto time = time_of(frames, source().cameras() != nullptr))
    pair.time_ns = to_nanoseconds(*time);
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    EyeImage& image = eye == 0 ? pair.left : pair.right;
    if (pipeline_) image.size = pictures_[eye];
    image.id = frames.eyes.at(eye).stamp.id;
    image.time_ns = to_nanoseconds(frames.eyes.at(eye).stamp.device_time);
  }
  return pair;
}

StereoPair CaptureCore::process(const FramePair& frames) {
  StereoPair pair = describe(frames);
  if (!pipeline_) return pair;
  follow_with_depth();
  pipeline_->process(frames);
  std::shared_ptr<const DepthMaps> depth;
  if (depth_) {
    // Where no pair is lost by waiting, the result must not depend on the time.
    const bool live = setup_.real_time || source().cameras() != nullptr;
    depth = depth_->run(live ? DepthStage::Look::when_due : DepthStage::Look::now);
    pair.depth = *depth;
  }
  const std::shared_ptr<const PairOutput> output = pipeline_->lease();
  attach_pictures(*output, pair);
  pair.lease = std::make_shared<std::array<std::shared_ptr<const void>, 3>>(
      std::array<std::shared_ptr<const void>, 3>{lease_count_, output, depth});
  return pair;
}

Options CaptureCore::options() const {
  Options now = input_->options();
  if (const CameraControl* cameras = source().cameras())
    take_camera_settings(now, cameras->settings());
  return now;
}

void CaptureCore::set_options(const Options& wanted) {
  const Options before = options();
  Options valid = checked(wanted, setup_);
  // An interop mode that was chosen earlier must not bar the engines that have none.
  if (valid.mode.engine && !uses_cuda(*valid.mode.engine) &&
      valid.mode.interop == before.mode.interop)
    valid.mode.interop.reset();
  refuse_fixed_changes(before, valid, source().cameras() != nullptr);
  try {
    apply(valid);
  } catch (const Error&) {
    apply(before);
    throw;
  }
}

void CaptureCore::apply(const Options& wanted) {
  const Options now = options();
  if (wanted.colour != now.colour) set_colour(wanted.colour);
  if (wanted.mode != now.mode) {
    pipeline().select(wanted.mode);
    follow_pipeline(*input_, wanted.mode);
  }
  if (std::ranges::any_of(option_table(), [&](const OptionSpec& spec) {
        return spec.group == OptionGroup::calibration && differ(spec, now, wanted);
      }))
    set_calibration(wanted);
  set_view(wanted.view);
  follow_with_depth();
  // Last, as a camera that refuses goes back by itself.
  if (CameraControl* cameras = source().cameras();
      cameras != nullptr && camera_settings(wanted) != camera_settings(now))
    cameras->change(camera_settings(wanted));
}

void CaptureCore::set_mode(const Mode& mode) {
  const Mode before = pipeline().mode();
  pipeline_->reconfigure(mode);
  // What the user has not chosen stays `auto`.
  ModeRequest request = input_->options().mode;
  if (mode.engine != before.engine) request.engine = mode.engine;
  if (mode.interop != before.interop) request.interop = mode.interop;
  if (!uses_cuda(mode.engine)) request.interop.reset();
  if (mode.demosaic != before.demosaic) request.demosaic = mode.demosaic;
  if (mode.rectify != before.rectify) request.rectify = mode.rectify;
  request.mosaic = mode.mosaic;
  follow_pipeline(*input_, request);
}

void CaptureCore::set_colour(const ColourSettings& colour) {
  pipeline().set_colour(colour);
  follow_pipeline(*input_, input_->options().mode);
}

void CaptureCore::set_view(const ViewSettings& view) {
  input_->set_live(input_->options().mode, input_->options().colour, view);
}

void CaptureCore::set_calibration(const Options& wanted) {
  if (must_reshape_ || (running_ && source().reshaped())) {
    // It is for frames that the pipeline does not have yet, and the reshape will bring it.
    input_->recalibrate(wanted, [](const Calibration& /*fitting*/) {});
    stop();
    must_reshape_ = true;
    return;
  }
  input_->recalibrate(wanted, [this](Calibration calibration) {
    const StereoGeometry geometry = geometry_of(calibration);
    pipeline().set_tables(std::move(calibration.tables));
    rectified_ = geometry;
  });
  if (hooks.on_change) hooks.on_change();
  ++shape_changes_;
  follow_pipeline(*input_, input_->options().mode);
}

void CaptureCore::set_correction(std::vector<RemapTable> tables,
                                 std::shared_ptr<const RectifiedRig> corrected) {
  Calibration calibration{.tables = std::move(tables), .rig = std::move(corrected)};
  for (std::size_t eye = 0; eye < eyes(); ++eye) {
    calibration.report.cameras.push_back(
        {.size = upright_size(input_->options().orientation.at(eye), pipeline().format(eye).size)});
  }
  const StereoGeometry geometry = geometry_of(calibration);
  pipeline().set_tables(std::move(calibration.tables));
  rectified_ = geometry;
  input_->record_correction(*calibration.rig);
  follow_pipeline(*input_, input_->options().mode);
}

std::unique_ptr<Input> CaptureCore::reopen(const Options& wanted, bool calibration_must_fit) {
  auto next = std::make_unique<Input>(checked(wanted, setup_), setup_);
  Shape shape = shape_of(*next, calibration_must_fit);
  stop();
  // A recording brings its own colours.
  reshape(*next, std::move(shape), (next->replay() != nullptr ? next : input_)->options().colour);
  const std::scoped_lock lock(input_mutex_);
  return std::exchange(input_, std::move(next));
}

void CaptureCore::save_recent_at_exit() {
  const std::scoped_lock lock(input_mutex_);
  if (input_->options().recording.keep_seconds > 0 && !std::exchange(saved_at_exit_, true))
    input_->recorder().save_recent();
}

}  // namespace stereoscope
