#include "apps/viewer/calibration_task.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "apps/viewer/calibration_marks.hpp"
#include "base/error.hpp"
#include "base/log.hpp"

namespace stereoscope {

CalibrationTask::CalibrationTask(CalibrationSession& session, CaptureCore& capture,
                                 const Window& window)
    : capture_(capture), news_{session.state()}, worker_(session, [&window] { window.wake(); }) {}

bool CalibrationTask::update(Controls& controls) {
  std::optional<CalibrationWorker::News> news = worker_.poll();
  const std::optional<FramePair>& pair = capture_.pipeline().current_pair();
  if (pair && !news_.state.done) worker_.offer(*pair, session_time(*pair, capture_.source()));
  if (!news) return false;
  const SessionState before = std::exchange(news_, std::move(*news)).state;
  if (!news_.failure.empty())
    controls.attempt([&]() -> std::string { throw Error("{}", news_.failure); });
  if (news_.state.views > before.views) taken_at_ = Clock::now();
  if (news_.state.instruction.text != before.instruction.text)
    log::debug("instruction: {}", news_.state.instruction.text);
  const bool is_new = news_.state.done && news_.state.result != before.result;
  if (is_new || news_.state.done != before.done) follow_result(controls, is_new);
  return true;
}

void CalibrationTask::follow_result(Controls& controls, bool is_new) {
  controls.attempt([&] {
    const bool done = news_.state.done;
    if (is_new) {
      // From the files, so that what is shown is what was saved.
      Options wanted;
      wanted.calibration.calib = news_.state.files;
      capture_.set_calibration(wanted);
    }
    Mode mode = capture_.pipeline().mode();
    mode.rectify = done;
    controls.set_mode(mode);
    controls.settings.guides = done && capture_.eyes() == max_eyes ? Guides::rows : Guides::none;
    log::debug("showing the frames {}", done ? "rectified" : "raw");
    return std::string();
  });
}

void CalibrationTask::press(const KeyPress& press) {
  using enum CalibrationWorker::Request;
  if (press.repeat || news_.fitting) return;
  if (press.key == GLFW_KEY_BACKSPACE) worker_.request(undo);
  if (press.key == GLFW_KEY_ENTER || press.key == GLFW_KEY_KP_ENTER)
    worker_.request(press.control ? finish : take);
}

void CalibrationTask::show(std::span<const Pane> panes, Rectangle area) const {
  const bool just_taken = Clock::now() - taken_at_ < std::chrono::milliseconds(400);
  // The marks are in pixels of the raw frames.
  if (!news_.state.done && !news_.fitting && !capture_.pipeline().rectifying())
    mark_session(panes, news_.state, just_taken);
  show_session_card(area, news_.state, news_.fitting);
}

}  // namespace stereoscope
