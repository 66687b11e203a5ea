#pragma once

#include <functional>
#include <future>
#include <optional>
#include <stop_token>
#include <string>

#include "capture/frame_source.hpp"
#include "pipeline/stereo_pipeline.hpp"
#include "timing/frame_loop.hpp"
#include "view/actions.hpp"
#include "view/camera_keys.hpp"
#include "view/painter.hpp"
#include "view/window.hpp"

namespace stereoscope {

struct ViewHooks {
  // For tests and the benchmark, which look at what is drawn and load the GPU.
  std::function<void()> before_swap;
  std::function<void()> after_swap;
  /// Must reshape the pipeline to fit the source, which is stopped meanwhile.
  std::function<void()> on_reshape;
};

/// Shows a source's pairs in a window, and obeys the keys.
class Viewer final : private Presenter {
 public:
  Viewer(Window& window, StereoPipeline& pipeline, FrameSource& source, Vsync vsync,
         ViewHooks hooks = {});

  /// Until the source ends, the user quits or `stop` is requested.
  void run(const std::stop_token& stop);
  /// Failures are logged, and change nothing.
  void perform(Action action);

  /// What the window shows.
  Image screenshot();

  [[nodiscard]] Vsync vsync() const { return vsync_; }
  [[nodiscard]] const FramePacer& pacer() const { return loop_.pacer(); }
  [[nodiscard]] std::uint64_t pairs_shown() const { return shown_; }
  [[nodiscard]] const std::string& title() const { return title_; }

 private:
  TimePoint now() override { return Clock::now(); }
  void wait_until(TimePoint time) override;
  bool has_news() override;
  std::optional<TimePoint> next_pair_due() override { return source_.next_due(); }
  void submit() override;
  std::optional<TimePoint> drawn_time() override { return pipeline_.gl_queue().time_of(drawn_); }
  bool swap_complete() override { return swap_fence_->reached(); }
  void on_presented(TimePoint time) override;

  void start_source();
  void update_warnings();
  void draw(Size canvas) const;
  void apply(Action action);
  void set_vsync(Vsync vsync);
  /// Tries each later value of one of the mode's fields, until one works.
  template <typename Enum>
  void cycle(Enum Mode::*field);
  void save_snapshot();
  void warn_of_slow_maps();
  void update_title();

  Window& window_;
  StereoPipeline& pipeline_;
  FrameSource& source_;
  ViewHooks hooks_;
  Painter painter_;
  FrameLoop loop_;

  Vsync vsync_ = Vsync::on;
  bool eyes_swapped_ = false;
  std::optional<gl::Texture> help_;
  Warnings warnings_;
  std::array<std::optional<gl::Texture>, max_eyes> warning_cards_;
  CameraKeys camera_keys_;
  bool outdated_ = true;
  bool quitting_ = false;
  std::future<void> snapshot_;

  WorkQueue::Mark drawn_ = 0;
  std::optional<gl::Fence> swap_fence_;
  TimePoint swap_started_;
  std::optional<TimePoint> arrival_;
  std::uint64_t shown_ = 0;

  int slow_maps_ = 0;
  bool told_of_timer_ = false;
  std::string title_;
  TimePoint title_time_;
  TimePoint rate_time_ = Clock::now();
  std::uint64_t rate_shown_ = 0;
  double rate_ = 0;

  std::optional<RunningSource> running_;
};

}  // namespace stereoscope
