#include "view/viewer.hpp"

#include <filesystem>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "formats/png_writer.hpp"
#include "view/cards.hpp"
#include "view/status.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

std::string snapshot_name(int number, std::size_t eye) {
  return fmt::format("snapshot_{:03}_{}.png", number, eye_name(eye));
}

void write_snapshot(const std::vector<Image>& images) {
  try {
    int number = 0;
    std::error_code ignored;
    while (std::filesystem::exists(snapshot_name(number, 0), ignored) ||
           std::filesystem::exists(snapshot_name(number, 1), ignored))
      ++number;
    for (std::size_t eye = 0; eye < images.size(); ++eye) {
      write_png(snapshot_name(number, eye), images[eye]);
      log::info("saved {}", snapshot_name(number, eye));
    }
  } catch (const Error& failure) {
    log::write(log::Level::warning, failure.what());
  }
}

gl::Texture to_texture(const Image& image) {
  gl::Texture texture(image.format);
  texture.upload(image.bytes.data());
  return texture;
}

}  // namespace

Viewer::Viewer(Window& window, StereoPipeline& pipeline, FrameSource& source, Vsync vsync,
               ViewHooks hooks)
    : window_(window),
      pipeline_(pipeline),
      source_(source),
      hooks_(std::move(hooks)),
      loop_(*this, window.nominal_period()) {
  if (!window.supports(vsync)) {
    throw Error(
        "this driver has no adaptive vsync (it lacks swap_control_tear). Use --vsync on or off.");
  }
  set_vsync(vsync);
  start_source();
}

void Viewer::start_source() {
  running_.emplace(source_, pipeline_.pool(), [this] { window_.wake(); });
}

void Viewer::run(const std::stop_token& stop) {
  const std::stop_callback wake_on_stop(stop, [this] { window_.wake(); });
  while (!stop.stop_requested() && !quitting_ && !window_.close_requested()) {
    if (!loop_.swap_pending()) {
      if (source_.finished()) break;
      if (!source_.has_pair() && source_.reshaped()) {
        running_.reset();
        hooks_.on_reshape();
        start_source();
        outdated_ = true;
      }
      // Between frames only: a switch must not queue work behind a pending swap either.
      for (const KeyPress& press : window_.take_keys()) {
        if (const std::optional<Action> action = action_for(press)) perform(*action);
      }
      if (!source_.has_pair()) update_title();
    }
    loop_.step();
  }
  pipeline_.settle();
}

void Viewer::wait_until(TimePoint time) {
  // A camera that falls silent wakes nobody.
  window_.wait_events(source_.cameras() != nullptr ? std::min<Duration>(time - Clock::now(), 20ms)
                                                   : time - Clock::now());
}

bool Viewer::has_news() {
  update_warnings();
  outdated_ = window_.take_damage() || outdated_;
  return outdated_ || source_.has_pair();
}

void Viewer::update_warnings() {
  const Warnings warnings = source_.warnings(Clock::now());
  for (std::size_t eye = 0; eye < pipeline_.eyes(); ++eye) {
    if (std::exchange(warnings_.at(eye), warnings.at(eye)) == warnings.at(eye)) continue;
    outdated_ = true;
    warning_cards_.at(eye).reset();
    if (!warnings.at(eye).title.empty())
      warning_cards_.at(eye) =
          to_texture(draw_warning_card(warnings.at(eye), pipeline_.output_size(eye)));
  }
}

void Viewer::submit() {
  outdated_ = false;
  if (const std::optional<FramePair> pair = source_.take()) {
    pipeline_.process(*pair);
    arrival_ = pair->arrival;
  }
  drawn_ = pipeline_.spans().measure(Stage::draw, Lane::display, pipeline_.gl_queue(),
                                     [&] { draw(window_.size()); });
  if (hooks_.before_swap) hooks_.before_swap();
  swap_started_ = Clock::now();
  window_.swap();
  if (hooks_.after_swap) hooks_.after_swap();
  touch_back_buffer();
  swap_fence_.emplace();
}

void Viewer::on_presented(TimePoint time) {
  SpanRecorder& spans = pipeline_.spans();
  spans.add(Stage::swap, Lane::display, swap_started_, time);
  if (const std::optional<TimePoint> arrival = std::exchange(arrival_, std::nullopt)) {
    spans.add(Stage::age, Lane::display, *arrival, time);
    ++shown_;
  }
  pipeline_.settle();
  warn_of_slow_maps();
  if (pacer().meter().state() == RefreshMeter::State::ignored &&
      !std::exchange(told_of_timer_, true)) {
    log::info("swaps do not wait for a refresh here, so a timer paces them at {:.0f} Hz",
              1000 / to_milliseconds(pacer().meter().period()));
  }
  update_title();
  window_.wait_events({});
}

void Viewer::draw(Size canvas) const {
  const std::size_t count = pipeline_.eyes();
  const auto side_of = [&](std::size_t eye) { return eyes_swapped_ ? count - 1 - eye : eye; };
  EyeTextures eyes{};
  for (std::size_t eye = 0; eye < count; ++eye) eyes.at(side_of(eye)) = pipeline_.texture(eye);
  painter_.draw_eyes(eyes, canvas);
  for (std::size_t eye = 0; eye < count; ++eye) {
    if (const std::optional<gl::Texture>& card = warning_cards_.at(eye)) {
      painter_.draw_overlay(
          *card, fit_inside(pipeline_.output_size(eye), cell_of(side_of(eye), count, canvas)),
          canvas);
    }
  }
  if (!help_) return;
  const Size room{std::min(help_->format().size.width, canvas.width),
                  std::min(help_->format().size.height, canvas.height)};
  painter_.draw_overlay(*help_,
                        fit_inside(help_->format().size, {(canvas.width - room.width) / 2,
                                                          (canvas.height - room.height) / 2, room}),
                        canvas);
}

Image Viewer::screenshot() {
  // A window's own pixels are undefined where another covers it.
  const Size size{std::max(1, window_.size().width), std::max(1, window_.size().height)};
  const gl::Framebuffer canvas(size);
  draw(size);
  return gl::read_framebuffer(size);
}

void Viewer::perform(Action action) {
  try {
    apply(action);
  } catch (const Error& failure) {
    log::write(log::Level::warning, failure.what());
  }
  outdated_ = true;
  title_time_ = {};
}

void Viewer::apply(Action action) {
  Mode mode = pipeline_.mode();
  switch (action) {
    case Action::vsync:
      return set_vsync(window_.supports(next_value(vsync_)) ? next_value(vsync_) : Vsync::on);
    case Action::interop:
      if (!uses_cuda(mode.engine))
        throw Error("the {} engine needs no interop. E picks a CUDA engine.", name_of(mode.engine));
      return cycle(&Mode::interop);
    case Action::engine: return cycle(&Mode::engine);
    case Action::demosaic: return cycle(&Mode::demosaic);
    case Action::rectify:
      if (!pipeline_.calibrated())
        throw Error("there is no calibration to rectify with. Give --calib or --maps.");
      mode.rectify = !mode.rectify;
      return pipeline_.reconfigure(mode);
    case Action::swap_eyes: eyes_swapped_ = !eyes_swapped_; return;
    case Action::pause: return source_.set_paused(!source_.paused());
    case Action::step_back: return source_.step(-1);
    case Action::step_on: return source_.step(1);
    case Action::snapshot: return save_snapshot();
    case Action::full_screen: window_.toggle_full_screen(); return set_vsync(vsync_);
    case Action::help:
      help_ = help_ ? std::nullopt : std::optional(to_texture(draw_help_card()));
      return;
    case Action::quit: quitting_ = true; return;
    default: return camera_keys_.apply(action, source_.cameras());
  }
}

void Viewer::set_vsync(Vsync vsync) {
  vsync_ = vsync;
  window_.set_vsync(vsync);
  loop_.restart(window_.nominal_period(), vsync != Vsync::off);
}

template <typename Enum>
void Viewer::cycle(Enum Mode::*field) {
  Mode mode = pipeline_.mode();
  for (mode.*field = next_value(mode.*field); mode != pipeline_.mode();
       mode.*field = next_value(mode.*field)) {
    try {
      pipeline_.reconfigure(mode);
      source_.set_pool(pipeline_.pool());
      slow_maps_ = 0;
      return;
    } catch (const Error& failure) {
      log::info("passing over {}: {}", to_string(mode), failure.what());
    }
  }
}

void Viewer::save_snapshot() {
  if (!pipeline_.current_pair())
    throw Error("no pair has arrived yet, so there is nothing to save.");
  std::vector<Image> images;
  for (std::size_t eye = 0; eye < pipeline_.eyes(); ++eye) images.push_back(pipeline_.read(eye));
  if (snapshot_.valid()) snapshot_.get();
  snapshot_ = std::async(std::launch::async, write_snapshot, std::move(images));
}

void Viewer::warn_of_slow_maps() {
  const std::optional<Span>& newest = pipeline_.spans().latest(Stage::kernels, Lane::left);
  for (const Lane lane : all_values<Lane>()) {
    const std::optional<Span>& wait = pipeline_.spans().latest(Stage::map_wait, lane);
    if (!wait || !newest || wait->pair != newest->pair ||
        wait->duration() < pacer().meter().period() / 2)
      continue;
    // The first maps after a switch are slow for other reasons.
    constexpr int worth_telling = 5;
    if (++slow_maps_ != worth_telling) continue;
    log::warn(
        "mapping the textures waited {:.1f} ms, most of a refresh: OpenGL work or a flip is queued "
        "ahead of it. "
        "Try --engine gl, which maps nothing, or --vsync off, and close other programs that use "
        "the GPU.",
        to_milliseconds(wait->duration()));
  }
}

void Viewer::update_title() {
  const TimePoint time = Clock::now();
  if (time - title_time_ < 250ms) return;
  title_time_ = time;
  if (time - rate_time_ >= 1s) {
    rate_ = 1000 * static_cast<double>(shown_ - std::exchange(rate_shown_, shown_)) /
            to_milliseconds(time - std::exchange(rate_time_, time));
  }
  const std::optional<FramePair>& pair = pipeline_.current_pair();
  std::vector<std::string> parts{"Stereoscope",
                                 warnings_[0].title,
                                 to_string(pipeline_.mode()),
                                 pipeline_.mode().rectify ? "rectified" : "raw",
                                 eyes_swapped_ ? "eyes swapped" : "",
                                 describe_vsync(vsync_, pacer().meter()),
                                 source_.paused() && pair ? fmt::format("paused at {}", pair->index)
                                                          : fmt::format("{:.1f} fps", rate_),
                                 describe_cameras(source_),
                                 describe_timings(pipeline_.spans()),
                                 describe_exposure(pipeline_),
                                 "H for help"};
  std::erase(parts, "");
  title_ = join(parts, " | ");
  window_.set_title(title_);
}

}  // namespace stereoscope
