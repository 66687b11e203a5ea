#include "apps/viewer/viewer.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/publishing.hpp"

namespace stereoscope {

using namespace std::chrono_literals;

Viewer::Viewer(Window& window, StereoCapture& capture, ViewHooks hooks)
    : window_(window),
      capture_(capture.core()),
      pipeline_(capture_.pipeline()),
      hooks_(std::move(hooks)),
      controls_(window, capture, hooks_.save_settings, hooks_.change_source),
      overlay_(window, controls_),
      present_clock_(open_present_clock(window)),
      loop_(*this, present_clock_.get(), window.nominal_period()),
      histograms_asked_for_(pipeline_.counts_histograms()) {
  follow_settings();
  // Now, so that the first pair does not wait for the overlay's font.
  scene_ = build_frame(window.size());
  capture_.hooks.on_news = [&window] { window.wake(); };
  capture_.hooks.on_change = [this] {
    controls_.depth().release_frames();
    controls_.rig().reset();
    if (task_ != nullptr) task_->release_frames();
    if (hooks_.publishing != nullptr) hooks_.publishing->release_frames();
    readings_ = {};
    redraw();
  };
  capture_.keep_running();
}

Viewer::~Viewer() {
  capture_.stop();
  capture_.hooks = {};
}

void Viewer::run(const std::stop_token& stop) {
  const std::stop_callback wake_on_stop(stop, [this] { window_.wake(); });
  while (!stop.stop_requested() && !controls_.quitting && !window_.close_requested()) {
    if (!loop_.swap_pending()) {
      handle_events();
      capture_.keep_running();
      if (capture_.finished()) break;
      follow_settings();
      follow_depth();
      // Graphs, histograms and streams follow the pairs.
      source().allow_rest(!controls_.records() && !pipeline_.counts_histograms() &&
                          hooks_.publishing == nullptr);
      if (!source().has_pair()) update_status();
    }
    loop_.step();
  }
  loop_.await_reports();
  pipeline_.finish_pair();
}

void Viewer::perform(Action action) {
  controls_.perform(action);
  status_.expire();
  redraw();
}

void Viewer::set_task(ViewTask* task) {
  task_ = task;
  controls_.has_task = task != nullptr;
  overlay_.set_task(task);
}

void Viewer::tell(const std::string& notice) {
  controls_.attempt([&] { return notice; });
}

void Viewer::handle_events() {
  if (controls_.catch_up()) {
    status_.expire();
    // A playing source redraws soon enough.
    if (source().at_rest()) redraw();
  }
  const WindowEvents events = window_.take_events();
  for (const KeyPress& press : events.keys) {
    if (task_ != nullptr && !overlay_.takes_keys()) task_->press(press);
    const std::optional<Action> action = overlay_.takes_keys() ? std::nullopt : action_for(press);
    action ? perform(*action) : redraw();
  }
  for (const PointerEvent& event : events.pointer) {
    const Scene scene = scene_for(scene_.canvas);
    const bool on_picture =
        !overlay_.takes_pointer(event.position, scene.canvas, scene.presentation.layout);
    if (!controls_.depth().handle(event, on_picture && !controls_.picking_grey))
      pointer_.handle(event, on_picture, panes_of(scene), controls_);
    if (controls_.settings.overlay || event.kind == PointerEvent::Kind::press) redraw();
  }
  if (task_ != nullptr && task_->update(controls_) && source().at_rest()) redraw();
  if (!events.dropped.empty() && hooks_.on_drop && task_ == nullptr) {
    controls_.attempt([&] { return hooks_.on_drop(events.dropped); });
    redraw();
  }
}

void Viewer::follow_settings() {
  ViewSettings& settings = controls_.settings;
  if (second_window_ && second_window_->window().close_requested())
    settings.presentation.layout = Layout::side_by_side;
  if (pipeline_.eyes() < max_eyes) settings.presentation.layout = Layout::side_by_side;
  const std::optional<ViewSettings> before = std::exchange(followed_, settings);
  if (before == settings) return;
  controls_.attempt([&] {
    if (settings.presentation.layout != Layout::two_windows) second_window_.reset();
    if (settings.presentation.layout == Layout::two_windows && !second_window_)
      second_window_.emplace(window_);
    window_.set_full_screen(settings.full_screen);
    if (second_window_) second_window_->follow(settings);
    capture_.set_view(settings);
    pipeline_.set_histograms(histograms_asked_for_ || (settings.overlay && settings.graphs));
    return std::string();
  });
  if (!before || before->vsync != settings.vsync || before->full_screen != settings.full_screen) {
    window_.set_vsync(settings.vsync);
    restart_pacing();
  }
  status_.expire();
  redraw();
}

void Viewer::follow_depth() {
  if (!controls_.depth().update(controls_.settings)) return;
  // A frame of its own must not take the next pair's refresh.
  const std::optional<TimePoint> due = source().at_rest() ? std::nullopt : source().next_due();
  if (!due || *due - Clock::now() > 2 * nominal_period_) frames_owed_ = std::max(frames_owed_, 1);
}

void Viewer::restart_pacing() {
  nominal_period_ = window_.nominal_period();
  loop_.restart(nominal_period_, controls_.settings.vsync != Vsync::off);
}

void Viewer::wait_until(TimePoint time) {
  // A camera that falls silent wakes nobody, and neither does the next turn of a wiggle.
  const bool watchful =
      source().cameras() != nullptr || scene_.presentation.layout == Layout::wiggle;
  window_.wait_events(watchful ? std::min<Duration>(time - Clock::now(), 20ms)
                               : time - Clock::now());
}

bool Viewer::has_news() {
  const TimePoint time = Clock::now();
  const Warnings warnings = source().warnings(time);
  const bool damaged = window_.take_damage();
  if (damaged && window_.nominal_period() != nominal_period_) restart_pacing();
  if (damaged || std::exchange(warnings_, warnings) != warnings) redraw();
  const bool turned = scene_.presentation.layout == Layout::wiggle &&
                      wiggle_turn(time.time_since_epoch()) != scene_.turn;
  return frames_owed_ > 0 || source().has_pair() || turned || notice_due() != notice_drawn_;
}

std::optional<TimePoint> Viewer::notice_due() const {
  const TimePoint until = controls_.notice().until;
  return controls_.settings.overlay && Clock::now() < until ? std::optional(until) : std::nullopt;
}

Scene Viewer::scene_for(Size canvas) const {
  Scene scene{.canvas = canvas, .presentation = controls_.settings.presentation};
  const Layout layout = scene.presentation.layout;
  if (!controls_.settings.overlay) scene.presentation.zebras = scene.presentation.peaking = false;
  scene.room = overlay_.room(canvas, layout);
  scene.divider = overlay_.divider(layout);
  if (layout == Layout::wiggle) scene.turn = wiggle_turn(Clock::now().time_since_epoch());
  if (is_interleaved(layout)) scene.on_monitor = window_.place_on_monitor();
  for (std::size_t eye = 0; eye < pipeline_.eyes(); ++eye) {
    scene.eyes.at(eye) = pipeline_.texture(eye);
    scene.mosaics.at(eye) = mosaic_sites(pipeline_, eye);
  }
  return scene;
}

std::vector<Pane> Viewer::panes_of(const Scene& scene) const {
  std::vector<Size> sizes;
  for (std::size_t eye = 0; eye < pipeline_.eyes(); ++eye)
    sizes.push_back(pipeline_.output_size(eye));
  return arrange(scene, sizes);
}

Scene Viewer::build_frame(Size canvas) {
  const Scene scene = scene_for(canvas);
  notice_drawn_ = notice_due();
  overlay_.build(scene, {panes_of(scene), status_.line(), warnings_, readings_});
  if (overlay_.has_input()) redraw();
  return scene;
}

void Viewer::draw(Scene scene, std::size_t side) {
  const Layout layout = scene.presentation.layout;
  if (layout != Layout::wiggle) scene.turn = side;
  painter_.draw(scene);
  // The second window leaves the same room, so that both eyes have one size and height.
  if (layout != Layout::two_windows || side == 0) overlay_.draw(painter_, scene);
}

SubmittedFrame Viewer::submit() {
  submitted_ = {.swap = submitted_.swap + 1};
  frames_owed_ = std::max(0, frames_owed_ - 1);
  if (const std::optional<FramePair> pair = source().take()) {
    pipeline_.process(*pair);
    submitted_.arrival = pair->arrival;
    if (hooks_.publishing != nullptr) hooks_.publishing->offer(*pair);
  }
  submitted_.pair = pipeline_.spans().current_pair();
  // While the GPU works on the pair.
  scene_ = build_frame(window_.size());
  drawn_ = pipeline_.spans().measure(Stage::draw, Lane::display, pipeline_.gl_queue(), [&] {
    // A quad-buffered window shows the other layouts to both eyes.
    if (window_.quad_buffered()) {
      select_back_buffer(1);
      draw(scene_, scene_.presentation.layout == Layout::quad_buffer ? 1 : 0);
      select_back_buffer(0);
    }
    draw(scene_, 0);
  });
  if (second_window_)
    second_window_->show(controls_.settings.vsync,
                         [&](Size canvas) { draw(scene_for(canvas), 1); });
  if (hooks_.before_swap) hooks_.before_swap();
  if (present_clock_) present_clock_->before_swap(submitted_.swap);
  submitted_.swapped = Clock::now();
  window_.swap();
  if (hooks_.after_swap) hooks_.after_swap();
  touch_back_buffer();
  swap_fence_.emplace();
  return submitted_;
}

bool Viewer::swap_complete() {
  if (swap_fence_->reached()) return true;
  // OpenGL waits for ever for CUDA work that has faulted. Only CUDA's own events tell of that.
  if (Clock::now() - submitted_.swapped > 250ms) pipeline_.spans().collect();
  return false;
}

void Viewer::on_presented(const SubmittedFrame& frame, TimePoint time) {
  SpanRecorder& spans = pipeline_.spans();
  spans.add(Stage::swap, Lane::display, frame.swapped, time, frame.pair);
  if (!frame.arrival) return;
  spans.add(Stage::age, Lane::display, *frame.arrival, time, frame.pair);
  if (!controls_.settings.overlay || !controls_.settings.graphs) return;
  spans.collect();
  overlay_.graphs().note(spans);
}

void Viewer::on_swap_complete() {
  if (submitted_.arrival) ++shown_;
  pipeline_.finish_pair();
  if (controls_.settings.overlay) {
    if (submitted_.arrival && controls_.settings.graphs) overlay_.graphs().keep(pipeline_.spans());
    take_readings();
  }
  advise();
  update_status();
  if (hooks_.after_present) hooks_.after_present();
  window_.wait_events({});
}

Image Viewer::screenshot(std::size_t side) {
  // A window's own pixels are undefined where another covers it.
  const Size whole = side == 1 && second_window_ ? second_window_->window().size() : window_.size();
  const Size size{std::max(1, whole.width), std::max(1, whole.height)};
  controls_.depth().await(controls_.settings);
  const gl::Framebuffer canvas(size);
  status_.expire();
  update_status();
  take_readings();
  // A new part of the overlay finds its size in one frame, and its place in the next.
  for (int frame = 0; frame < 2; ++frame) build_frame(size);
  draw(build_frame(size), side);
  return gl::read_framebuffer(size);
}

void Viewer::take_readings() {
  const ViewSettings& settings = controls_.settings;
  Readings readings;
  if (settings.probe || settings.guides != Guides::none || settings.presentation.peaking) {
    const std::vector<Pane> panes = panes_of(scene_);
    readings.pointed_at = pointer_.in_picture(panes);
    for (const Pane& pane : panes) {
      if (settings.probe && readings.pointed_at)
        readings.probes.at(pane.eye) = probe(pipeline_, pane.eye, *readings.pointed_at);
      if (settings.presentation.peaking)
        readings.sharpness.at(pane.eye) = sharpness_in(pipeline_, pane);
    }
  }
  // A playing source redraws soon enough.
  if (std::exchange(readings_, readings) != readings && source().at_rest()) redraw();
}

void Viewer::update_status() {
  const std::vector<StatusPart> before =
      source().at_rest() ? status_.line() : std::vector<StatusPart>();
  if (!status_.update(controls_, pacer().meter(), warnings_, shown_)) return;
  window_.set_title(status_.title());
  if (source().at_rest() && status_.line() != before) redraw();
}

void Viewer::advise() {
  const RefreshMeter& meter = pacer().meter();
  if (meter.state() == RefreshMeter::State::ignored && !std::exchange(told_of_timer_, true)) {
    log::info("swaps do not wait for a refresh here, so a timer paces them at {:.0f} Hz",
              1000 / to_milliseconds(meter.period()));
  }
  const std::optional<Span>& newest = pipeline_.spans().latest(Stage::kernels, Lane::left);
  for (const Lane lane : all_values<Lane>()) {
    const std::optional<Span>& wait = pipeline_.spans().latest(Stage::map_wait, lane);
    if (!wait || !newest || wait->pair != newest->pair) continue;
    // The first maps after a switch are slow for other reasons.
    constexpr int worth_telling = 5;
    if (wait->duration() < meter.period() / 2) {
      if (slow_maps_ < worth_telling) slow_maps_ = 0;
    } else if (++slow_maps_ == worth_telling) {
      log::warn(
          "mapping the textures waited {:.1f} ms, most of a refresh: OpenGL work or a flip is "
          "queued ahead of it. Try --engine gl, which maps nothing, or --vsync off, and close "
          "other programs that use the GPU.",
          to_milliseconds(wait->duration()));
    }
  }
}

}  // namespace stereoscope
