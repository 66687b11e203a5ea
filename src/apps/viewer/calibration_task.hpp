#pragma once

#include "apps/viewer/view_task.hpp"
#include "capture/calibration_worker.hpp"

namespace stereoscope {

/// A calibration session in the window. See docs/boards.md.
class CalibrationTask final : public ViewTask {
 public:
  CalibrationTask(CalibrationSession& session, CaptureCore& capture, const Window& window);

  bool update(Controls& controls) override;
  void press(const KeyPress& press) override;
  void release_frames() override { worker_.release_frames(); }
  void show(std::span<const Pane> panes, Rectangle area) const override;

 private:
  /// Rectified with guide lines when it is done, and raw while views are taken.
  void follow_result(Controls& controls, bool is_new);

  CaptureCore& capture_;
  CalibrationWorker::News news_;
  TimePoint taken_at_;
  CalibrationWorker worker_;
};

}  // namespace stereoscope
