#include "capture/calibration_worker.hpp"

#include <utility>

#include "base/cv_threads.hpp"
#include "os/sleep.hpp"
#include "os/thread.hpp"

namespace stereoscope {

CalibrationWorker::CalibrationWorker(CalibrationSession& session, std::function<void()> wake)
    : session_(session),
      wake_(std::move(wake)),
      thread_(start_thread([this](const std::stop_token& stop) { work(stop); })) {}

void CalibrationWorker::offer(const FramePair& pair, Duration time) {
  if (stage_ != Stage::idle || last_offer_ == std::pair(pair.index, pair.arrival)) return;
  last_offer_ = {pair.index, pair.arrival};
  offered_ = pair;
  offered_time_ = time;
  stage_ = Stage::copying;
  wake_thread_.notify();
}

void CalibrationWorker::release_frames() {
  while (stage_ == Stage::copying) sleep_for(std::chrono::microseconds(100));
}

std::optional<CalibrationWorker::News> CalibrationWorker::poll() {
  if (stage_ == Stage::idle && !waiting_.empty()) {
    requests_ = std::exchange(waiting_, {});
    stage_ = Stage::working;
    wake_thread_.notify();
  }
  // The thread may be held up for long with the lock. It wakes us when it has let go.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(news_, std::nullopt) : std::nullopt;
}

void CalibrationWorker::work(const std::stop_token& stop) {
  run_in_background(CoreShare::half);
  const std::stop_callback on_stop(stop, [this] { wake_thread_.notify(); });
  for (; !stop.stop_requested(); wake_thread_.wait()) {
    if (stage_ == Stage::idle) continue;
    std::string failure;
    try {
      if (stage_ == Stage::copying) search_offer();
      for (const Request what : std::exchange(requests_, {})) serve(what, stop);
      if (session_.is_ready()) serve(Request::finish, stop);
    } catch (const std::exception& thrown) {
      failure = thrown.what();
    }
    publish(std::nullopt, failure);
    stage_ = Stage::idle;
    wake_();
  }
}

void CalibrationWorker::search_offer() {
  copy_.assign(*std::exchange(offered_, std::nullopt));
  stage_ = Stage::working;
  on_this_thread_alone([&] { session_.look(copy_, offered_time_); });
}

void CalibrationWorker::serve(Request what, const std::stop_token& stop) {
  if (what == Request::undo) return session_.undo();
  if (session_.state().done) return session_.resume();
  if (what == Request::take) return session_.take();
  publish(0);
  session_.fit([this](double share) { publish(share); }, stop);
}

void CalibrationWorker::publish(std::optional<double> fitting, const std::string& failure) {
  {
    const std::scoped_lock lock(mutex_);
    news_ = News{session_.state(), fitting, failure.empty() && news_ ? news_->failure : failure};
  }
  wake_();
}

}  // namespace stereoscope
