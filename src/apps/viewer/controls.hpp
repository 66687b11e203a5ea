#pragma once

#include <functional>
#include <future>
#include <string>
#include <vector>

#include "apps/viewer/actions.hpp"
#include "apps/viewer/camera_keys.hpp"
#include "apps/viewer/depth_display.hpp"
#include "apps/viewer/rig_health.hpp"
#include "apps/viewer/source_labels.hpp"
#include "capture/capture_core.hpp"
#include "image/mode.hpp"
#include "image/stereo_layout.hpp"
#include "sink/recorder.hpp"

namespace stereoscope {

/// A line that shows for a moment.
struct Notice {
  std::string text;
  bool failure = false;
  TimePoint until;
};

/// What the keys, the pointer and the panel change. A failure becomes a notice, and changes
/// nothing.
class Controls : Immovable {
 public:
  /// Gives what to tell the user, which may be nothing.
  using Change = std::function<std::string()>;

  /// Sets an option that says how the source is read; an empty text leaves it out.
  using SourceChange = std::function<std::string(std::string_view key, std::string_view text)>;

  /// The functions may be empty.
  Controls(const Window& window, StereoCapture& capture, Change save_settings = {},
           SourceChange change_source = {});

  /// Between frames only: a switch must not queue work behind a pending swap.
  void perform(Action action);
  void attempt(const Change& change);
  /// From within a frame: `catch_up` makes the change.
  void later(Change change) { waiting_.push_back(std::move(change)); }
  void later(Action action);
  /// Makes those changes, and takes the rig's news. Says whether there was anything.
  bool catch_up();
  /// Waits until a snapshot that is being saved is on the disk.
  void finish_saving();

  /// The capture's, with the window's as they now are.
  [[nodiscard]] Options options() const;
  /// These throw.
  std::string set_options(const Options& wanted);
  std::string set_mode(const Mode& mode);
  void set_colour(const ColourSettings& colour) { capture_.core().set_colour(colour); }
  std::string change_source(std::string_view key, std::string_view text);
  std::string balance_on(std::size_t eye, Point in_picture);

  [[nodiscard]] bool can_show(Layout layout) const;
  [[nodiscard]] bool can_use(Vsync vsync) const { return window_.supports(vsync); }
  [[nodiscard]] StereoPipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] FrameSource& source() const { return capture_.core().source(); }
  [[nodiscard]] const SourceLabels& labels() const { return labels_; }
  /// After the capture has opened other sources.
  void forget_source();
  [[nodiscard]] RigHealth& rig() { return rig_; }
  [[nodiscard]] DepthDisplay& depth() { return depth_; }
  /// Its latest news becomes a notice.
  RecorderStatus recorder_status();
  /// To a file, or to the flight recorder.
  [[nodiscard]] bool records() const;
  [[nodiscard]] const Notice& notice() const { return notice_; }

  ViewSettings settings;
  bool picking_grey = false;
  bool quitting = false;
  bool has_task = false;  ///< It needs the frames and the calibration as they are.

 private:
  void tell(std::string text, bool failure);
  std::string apply(Action action);
  std::string change_pipeline(Action action);
  std::string change_stereo(Action action);
  std::string change_colour(Action action);
  std::string change_inspection(Action action);
  std::string change_rig(Action action);
  std::string change_depth(Action action);
  bool follow_rig();
  std::string change_playback(Action action);
  std::string change_window(Action action);
  /// Turns a part of the overlay on or off, and brings a hidden overlay back with it.
  std::string toggle_shown(bool& part, std::string_view name);
  /// Tries each later value of one of the mode's fields, until one works.
  template <typename Enum>
  std::string cycle(Enum Mode::*field);
  std::string save_snapshot();

  const Window& window_;
  StereoCapture& capture_;
  StereoPipeline& pipeline_;
  Change save_settings_;
  SourceChange change_source_;
  SourceLabels labels_;
  std::uint64_t recorder_notices_ = 0;
  DepthDisplay depth_;
  RigHealth rig_;
  CameraKeys camera_keys_;
  std::vector<Change> waiting_;
  Notice notice_;
  std::future<void> snapshot_;
};

}  // namespace stereoscope
