#pragma once

#include <functional>
#include <span>

#include "apps/viewer/depth_marks.hpp"
#include "apps/viewer/depth_painter.hpp"
#include "apps/viewer/painter.hpp"
#include "apps/viewer/window.hpp"
#include "capture/capture_core.hpp"
#include "compute/gl/texture_feed.hpp"

namespace stereoscope {

/// Depth in a window. Its thread starts when it is first wanted, and it holds no memory while it
/// is not. A failure shows in the place of the depth.
class DepthDisplay : Immovable {
 public:
  /// `wake` is called from another thread when there is news.
  DepthDisplay(CaptureCore& capture, std::function<void()> wake)
      : capture_(capture), wake_(std::move(wake)) {}

  /// Between frames: offers the pair on show, and takes what is finished. Says whether there is
  /// anything new to draw.
  bool update(const ViewSettings& settings);
  /// The same, but it waits for the depth of the pair on show.
  void await(const ViewSettings& settings);
  /// Call it before the capture's pools go.
  void release_frames();

  /// Clicks measure, and the cloud turns. Says whether the pictures should ignore the event.
  bool handle(const PointerEvent& event, bool on_picture);
  /// Within an ImGui frame. `panes` are the pictures'.
  void mark(const Scene& scene, std::span<const Pane> panes, DepthView view);

  /// As last marked.
  [[nodiscard]] const DepthLabels& labels() const { return labels_; }

 private:
  /// What tells one offer from another.
  struct Offer {
    std::size_t index;
    TimePoint arrival;
    bool at_rest;
    ColourSettings colour;

    bool operator==(const Offer&) const = default;
  };

  void follow_capture();
  void use(std::shared_ptr<const WorkerRecipe> recipe);
  void offer_pair();
  bool take_result();
  void forget_result();
  void fail(const std::string& why);
  void paint(const DepthScene& scene);

  void click(Point on_canvas);
  [[nodiscard]] std::optional<Point> pixel_at(Point on_canvas) const;
  [[nodiscard]] MatchedPixel read(Point pixel) const;
  /// Says whether they have changed.
  bool take_readings(bool new_result);
  [[nodiscard]] std::string describe_lag();

  CaptureCore& capture_;
  std::function<void()> wake_;
  std::optional<PipelineWorker> worker_;
  std::shared_ptr<const WorkerRecipe> recipe_;
  std::size_t shape_changes_ = 0;  ///< The capture's, when the recipe was made.
  std::optional<Offer> offered_;
  std::string failure_;

  std::optional<WorkerResult> result_;  ///< It outlives the feed, which may still read it.
  std::unique_ptr<TextureFeed> feed_;
  std::optional<DisparitySpread> spread_;  ///< It stays while the scene's is near it.
  std::optional<DepthPainter> painter_;
  std::optional<DepthScene> painted_;

  Orbit orbit_;
  std::optional<Point> pointer_;  ///< On the canvas, as is the next.
  std::optional<Point> pressed_at_;
  Point last_position_;
  std::vector<Point> clicked_;  ///< Up to two pixels.
  DepthLabels labels_;
  Duration longest_lag_{};
  TimePoint longest_lag_at_;
};

}  // namespace stereoscope
