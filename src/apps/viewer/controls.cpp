#include "apps/viewer/controls.hpp"

#include <filesystem>

#include "apps/viewer/inspector.hpp"
#include "apps/viewer/words.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/maths/measures.hpp"
#include "io/frames/png_writer.hpp"
#include "os/new_file.hpp"
#include "os/thread.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

std::string toggle(bool& value, std::string_view name) {
  value = !value;
  return fmt::format("{} {}", name, value ? "on" : "off");
}

std::string snapshot_name(int number, std::size_t eye) {
  return fmt::format("snapshot_{:03}_{}.png", number, eye_name(eye));
}

void write_snapshot(int number, const std::vector<Image>& images) {
  try {
    for (std::size_t eye = 0; eye < images.size(); ++eye) {
      write_png(snapshot_name(number, eye), images[eye].view());
      log::info("saved {}", snapshot_name(number, eye));
    }
  } catch (const Error& failure) {
    log::write(log::Level::warning, failure.what());
  }
}

}  // namespace

Controls::Controls(const Window& window, StereoCapture& capture, Change save_settings,
                   SourceChange change_source)
    : settings(capture.options().view),
      window_(window),
      capture_(capture),
      pipeline_(capture.core().pipeline()),
      save_settings_(std::move(save_settings)),
      change_source_(std::move(change_source)),
      labels_(capture.core()),
      depth_(capture.core(), [&window] { window.wake(); }),
      rig_(capture.core(), [&window] { window.wake(); }) {
  if (!can_use(settings.vsync))
    throw Error(
        "this driver has no adaptive vsync (it lacks swap_control_tear). Use --vsync on or off.");
  if (!can_show(settings.presentation.layout)) {
    throw Error(
        "this driver offers no quad-buffered stereo. Turn stereo on in its settings, or use "
        "another --layout.");
  }
}

void Controls::forget_source() {
  camera_keys_ = {};
  labels_ = SourceLabels(capture_.core());
  recorder_notices_ = 0;
}

Options Controls::options() const {
  Options now = capture_.options();
  now.view = settings;
  return now;
}

std::string Controls::set_options(const Options& wanted) {
  capture_.set_options(wanted);
  settings = wanted.view;
  return {};
}

std::string Controls::change_source(std::string_view key, std::string_view text) {
  if (!change_source_) throw Error("--{} cannot change in this window.", key);
  return change_source_(key, text);
}

bool Controls::can_show(Layout layout) const {
  return layout != Layout::quad_buffer || window_.quad_buffered();
}

void Controls::perform(Action action) {
  attempt([&] { return apply(action); });
}

void Controls::later(Action action) {
  later([this, action] { return apply(action); });
}

void Controls::tell(std::string text, bool failure) {
  if (text.empty()) return;
  log::debug("notice: {}", text);
  // A long warning stays until it can have been read.
  const Duration shown = failure ? std::max<Duration>(6s, 50ms * std::ssize(text)) : 3s;
  notice_ = {std::move(text), failure, Clock::now() + shown};
}

void Controls::attempt(const Change& change) {
  try {
    tell(change(), false);
  } catch (const Error& failure) {
    log::write(log::Level::warning, failure.what());
    tell(failure.what(), true);
  }
}

RecorderStatus Controls::recorder_status() {
  const Input& input = capture_.core().input();
  RecorderStatus status = input.has_recorder() ? input.recorder().status() : RecorderStatus{};
  if (std::exchange(recorder_notices_, status.notices) < status.notices)
    tell(status.notice, status.notice_is_failure);
  return status;
}

bool Controls::records() const {
  const Input& input = capture_.core().input();
  const RecorderStatus status = input.has_recorder() ? input.recorder().status() : RecorderStatus{};
  return status.recording || status.keeping;
}

bool Controls::catch_up() {
  const std::vector<Change> changes = std::exchange(waiting_, {});
  for (const Change& change : changes) attempt(change);
  return follow_rig() || !changes.empty();
}

bool Controls::follow_rig() {
  try {
    const auto notices = rig_.update(settings);
    if (!notices) return false;
    for (const health::Update::Notice& notice : *notices) {
      log::write(notice.failed ? log::Level::warning : log::Level::info, notice.text);
      tell(notice.text, notice.failed);
    }
  } catch (const Error& failure) {
    settings.alignment = false;
    log::write(log::Level::warning, failure.what());
    tell(failure.what(), true);
  }
  return true;
}

std::string Controls::apply(Action action) {
  switch (binding_of(action).group) {
    case ActionGroup::pipeline: return change_pipeline(action);
    case ActionGroup::stereo: return change_stereo(action);
    case ActionGroup::colour: return change_colour(action);
    case ActionGroup::inspect: return change_inspection(action);
    case ActionGroup::rig: return change_rig(action);
    case ActionGroup::depth: return change_depth(action);
    case ActionGroup::playback: return change_playback(action);
    case ActionGroup::window: return change_window(action);
    case ActionGroup::cameras: break;
  }
  camera_keys_.apply(action, source().cameras());
  return announce_camera_change(*this, action);
}

std::string Controls::set_mode(const Mode& mode) {
  if (mode.rectify && !pipeline_.calibrated())
    throw Error(
        "there is no calibration to rectify with. Give --calib or --maps, or drop one here.");
  capture_.core().set_mode(mode);
  return "Processing " + describe_mode(mode);
}

template <typename Enum>
std::string Controls::cycle(Enum Mode::*field) {
  Mode mode = pipeline_.mode();
  for (mode.*field = next_value(mode.*field); mode != pipeline_.mode();
       mode.*field = next_value(mode.*field)) {
    try {
      return set_mode(mode);
    } catch (const Error& failure) {
      log::info("cannot process {}: {}", describe_mode(mode), failure.what());
    }
  }
  return "No other choice works here. Processing " + describe_mode(mode);
}

std::string Controls::change_pipeline(Action action) {
  Mode mode = pipeline_.mode();
  switch (action) {
    case Action::vsync:
      settings.vsync = can_use(next_value(settings.vsync)) ? next_value(settings.vsync) : Vsync::on;
      return fmt::format("Vsync {}", name_of(settings.vsync));
    case Action::interop:
      if (!uses_cuda(mode.engine))
        throw Error("the {} engine needs no interop. E picks a CUDA engine.", name_of(mode.engine));
      return cycle(&Mode::interop);
    case Action::engine: return cycle(&Mode::engine);
    case Action::demosaic: return cycle(&Mode::demosaic);
    case Action::rectify:
      mode.rectify = !pipeline_.rectifying();
      mode.mosaic = false;
      set_mode(mode);
      return mode.rectify ? "Rectified" : "Not rectified";
    default:
      mode.mosaic = !mode.mosaic;
      set_mode(mode);
      return mode.mosaic ? "Raw mosaic: zoom in for its colours" : "Raw mosaic off";
  }
}

std::string Controls::change_stereo(Action action) {
  Presentation& view = settings.presentation;
  if (action == Action::swap_eyes) return toggle(view.swap_eyes, "Eye swap");
  if (action == Action::mirror) {
    view.mirror = next_value(view.mirror);
    return fmt::format("Mirror: {}", name_of(view.mirror));
  }
  if (action == Action::farther || action == Action::nearer) {
    view.convergence = std::clamp(view.convergence + (action == Action::farther ? 2 : -2),
                                  -Presentation::most_convergence, Presentation::most_convergence);
    return fmt::format("Convergence {:+g} px", view.convergence);
  }
  if (pipeline_.eyes() < max_eyes)
    throw Error("layouts need two eyes. Give a second source or --split.");
  do {
    view.layout =
        action == Action::next_layout ? next_value(view.layout) : previous_value(view.layout);
  } while (!can_show(view.layout));
  return fmt::format("Layout: {}", name_of(view.layout));
}

std::string Controls::change_colour(Action action) {
  ColourSettings colour = pipeline_.grader().settings();
  std::string text;
  if (action == Action::pick_grey) {
    picking_grey = !picking_grey;
    return picking_grey ? "Click something grey" : "White balance unchanged";
  }
  if (action == Action::gamma) {
    colour.gamma = Gamma{.srgb = pipeline_.grader().grade(0).gamma == Gamma{}};
    text = colour.gamma->srgb ? "Gamma: sRGB" : "Gamma: linear";
  } else if (action == Action::reset_colour) {
    colour = {};
    text = "Colours reset";
  } else if (action == Action::match_gain) {
    text = toggle(colour.match_gain, "Brightness matching");
  } else {
    text = toggle(colour.auto_white_balance, "Automatic white balance");
  }
  set_colour(colour);
  return text;
}

std::string Controls::balance_on(std::size_t eye, Point in_picture) {
  picking_grey = false;
  const std::optional<Pixel> source = source_pixel(pipeline_, eye, in_picture);
  if (!source) throw Error("that is outside the picture. Press K, and click something grey.");
  if (pipeline_.format(eye).pattern == Pattern::mono)
    throw Error("this picture has no colour to balance. If it should, give --bayer.");
  constexpr int reach = 5;
  ColourSettings colour = pipeline_.grader().settings();
  colour.auto_white_balance = false;
  colour.white_balance = balance_of_grey(
      sample_light(pipeline_.current_pair()->eyes.at(eye).view(), pipeline_.grader().grade(eye),
                   {source->x - reach, source->y - reach, {2 * reach, 2 * reach}}));
  if (!colour.white_balance)
    throw Error("that spot is clipped or too dark. Press K, and click a middle grey.");
  set_colour(colour);
  return fmt::format("White balance {:.2f}, {:.2f}", (*colour.white_balance)[0],
                     (*colour.white_balance)[1]);
}

std::string Controls::toggle_shown(bool& part, std::string_view name) {
  if (!std::exchange(settings.overlay, true)) part = false;
  return toggle(part, name);
}

std::string Controls::change_inspection(Action action) {
  Presentation& view = settings.presentation;
  switch (action) {
    case Action::probe: return toggle_shown(settings.probe, "Pixel probe");
    case Action::zebras: return toggle_shown(view.zebras, "Clipping zebras");
    case Action::peaking: return toggle_shown(view.peaking, "Focus peaking");
    case Action::guides:
      settings.overlay = true;
      settings.guides = next_value(settings.guides);
      return fmt::format("Guide lines: {}", name_of(settings.guides));
    case Action::fit: set_zoom(view, 1); break;
    default: set_zoom(view, view.zoom * (action == Action::zoom_in ? 2 : 0.5));
  }
  return view.zoom == 1 ? "Fitted" : fmt::format("Zoom {:.3g} times", view.zoom);
}

std::string Controls::change_rig(Action action) {
  health::LiveHealth& worker = rig_.worker();
  if (action == Action::alignment) return toggle_shown(settings.alignment, "Vertical error");
  const bool undoing = worker.corrected();
  if (const std::optional<FramePair>& pair = pipeline_.current_pair()) worker.offer(*pair);
  if (action == Action::save_correction) {
    worker.save();
  } else {
    undoing ? worker.undo() : worker.correct();
  }
  // The worker answers once it has seen a pair.
  settings.overlay = settings.alignment = true;
  if (action == Action::save_correction) return "Saving the calibration";
  return undoing ? "Undoing the correction" : "Correcting";
}

std::string Controls::change_depth(Action action) {
  if (pipeline_.eyes() < max_eyes && !settings.disparity)
    throw Error("depth needs two eyes. Give a second source or --split.");
  if (action == Action::disparity) {
    const std::string state = toggle_shown(settings.disparity, "Disparity");
    return state + (settings.disparity
                        ? ". Click two of its points for a length; Shift+N for other views"
                        : "");
  }
  settings.overlay = settings.disparity = true;
  settings.depth_view = next_value(settings.depth_view);
  constexpr Names<count_of<DepthView>> notices{"Depth over the picture", "Depth alone",
                                               "Point cloud. Drag to turn it"};
  return std::string(notices.at(static_cast<std::size_t>(settings.depth_view)));
}

std::string Controls::change_playback(Action action) {
  if (action == Action::snapshot) return save_snapshot();
  if (action == Action::record || action == Action::save_recent) {
    Recorder& recorder = capture_.core().input().recorder();
    action == Action::record ? recorder.toggle() : recorder.save_recent();
    const bool recording = recorder_status().recording;
    return action == Action::save_recent ? "" : recording ? "Recording" : "Recording stopped";
  }
  if (action == Action::pause) {
    source().set_paused(!source().paused());
    return source().paused() ? "Paused" : "Playing";
  }
  source().step(action == Action::step_on ? 1 : -1);
  return std::string(binding_of(action).description);
}

std::string Controls::change_window(Action action) {
  switch (action) {
    case Action::panel: return toggle_shown(settings.panel, "Panel");
    case Action::graphs: return toggle_shown(settings.graphs, "Graphs");
    case Action::help: return toggle_shown(settings.help, "Help");
    case Action::overlay: return toggle(settings.overlay, "Overlay");
    case Action::full_screen: return toggle(settings.full_screen, "Full screen");
    case Action::save_settings: return save_settings_ ? save_settings_() : "";
    default: quitting = true; return {};
  }
}

void Controls::finish_saving() {
  if (snapshot_.valid()) snapshot_.get();
}

std::string Controls::save_snapshot() {
  if (!pipeline_.current_pair())
    throw Error("no pair has arrived yet, so there is nothing to save.");
  finish_saving();
  int number = 0;
  while (is_taken(snapshot_name(number, 0)) || is_taken(snapshot_name(number, 1))) ++number;
  check_new_file(snapshot_name(number, 0), IfExists::refuse);
  snapshot_ = start_task(write_snapshot, number, pipeline_.read_all());
  return "Saving " + snapshot_name(number, 0) +
         (pipeline_.eyes() == max_eyes ? " and its right eye" : "");
}

}  // namespace stereoscope
