#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "apps/viewer/controls.hpp"
#include "apps/viewer/frame_loop.hpp"
#include "apps/viewer/overlay.hpp"
#include "apps/viewer/painter.hpp"
#include "apps/viewer/pointer.hpp"
#include "apps/viewer/second_window.hpp"
#include "apps/viewer/status.hpp"

namespace stereoscope {

class Publishing;

struct ViewHooks {
  // For tests and the benchmark, which look at what is drawn and load the GPU.
  std::function<void()> before_swap;
  std::function<void()> after_swap;
  std::function<void()> after_present;
  // These give a notice, or throw.
  std::function<std::string(const std::vector<std::string>& paths)> on_drop;
  Controls::Change save_settings;
  Controls::SourceChange change_source;
  Publishing* publishing = nullptr;  ///< Gets each pair that is shown.
};

/// Shows a source's pairs in a window, and follows the controls between frames.
class Viewer final : private Presenter {
 public:
  /// The capture is prepared for this window's context, and has its first settings.
  Viewer(Window& window, StereoCapture& capture, ViewHooks hooks = {});
  ~Viewer() override;

  /// Until the source ends, the user quits or `stop` is requested.
  void run(const std::stop_token& stop);
  void perform(Action action);
  /// Null for none. It must live until it is replaced.
  void set_task(ViewTask* task);
  void tell(const std::string& notice);
  void finish_saving() { controls_.finish_saving(); }
  /// After the capture has opened other sources.
  void forget_source() { controls_.forget_source(); }

  /// What the window shows; with two windows or buffers, the one for this side.
  Image screenshot(std::size_t side = 0);

  [[nodiscard]] Options options() const { return controls_.options(); }
  [[nodiscard]] const ViewSettings& settings() const { return controls_.settings; }
  /// As last drawn.
  [[nodiscard]] Size canvas() const { return scene_.canvas; }
  [[nodiscard]] bool shows_warnings() const { return warnings_ != Warnings{}; }
  [[nodiscard]] const FramePacer& pacer() const { return loop_.pacer(); }
  [[nodiscard]] std::string_view present_clock() const { return loop_.clock_name(); }
  [[nodiscard]] std::uint64_t pairs_shown() const { return shown_; }
  [[nodiscard]] const std::string& title() const { return status_.title(); }
  [[nodiscard]] const DepthLabels& depth_labels() { return controls_.depth().labels(); }

 private:
  TimePoint now() override { return Clock::now(); }
  void wait_until(TimePoint time) override;
  bool has_news() override;
  std::optional<TimePoint> next_pair_due() override { return source().next_due(); }
  SubmittedFrame submit() override;
  std::optional<TimePoint> drawn_time() override { return pipeline_.gl_queue().time_of(drawn_); }
  bool swap_complete() override;
  void on_swap_complete() override;
  void on_presented(const SubmittedFrame& frame, TimePoint time) override;

  [[nodiscard]] FrameSource& source() const { return controls_.source(); }
  [[nodiscard]] std::optional<TimePoint> notice_due() const;
  void handle_events();
  void follow_settings();
  void follow_depth();
  void restart_pacing();
  /// The overlay takes a few frames to settle after a change.
  void redraw() { frames_owed_ = controls_.settings.overlay ? 3 : 1; }

  [[nodiscard]] Scene scene_for(Size canvas) const;
  [[nodiscard]] std::vector<Pane> panes_of(const Scene& scene) const;
  Scene build_frame(Size canvas);
  void draw(Scene scene, std::size_t side);
  void take_readings();
  void update_status();
  void advise();

  Window& window_;
  CaptureCore& capture_;
  StereoPipeline& pipeline_;
  ViewHooks hooks_;
  ViewTask* task_ = nullptr;
  Controls controls_;
  Painter painter_;
  Overlay overlay_;
  std::unique_ptr<PresentClock> present_clock_;
  FrameLoop loop_;
  std::optional<SecondWindow> second_window_;

  std::optional<ViewSettings> followed_;
  Duration nominal_period_{};  ///< Of the monitor that pacing began on.
  bool histograms_asked_for_;
  Pointer pointer_;
  Readings readings_;
  Status status_;
  Warnings warnings_;
  int frames_owed_ = 1;
  Scene scene_;                            ///< As last drawn.
  std::optional<TimePoint> notice_drawn_;  ///< Its end, which tells one notice from another.

  WorkQueue::Mark drawn_ = 0;
  std::optional<gl::Fence> swap_fence_;
  SubmittedFrame submitted_;
  std::uint64_t shown_ = 0;

  int slow_maps_ = 0;
  bool told_of_timer_ = false;
};

}  // namespace stereoscope
