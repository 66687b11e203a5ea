#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "capture/calibration_session.hpp"
#include "os/background.hpp"

namespace stereoscope {

/// Runs a session on a thread of its own, at a low priority. Its calls are for one thread, and only
/// `release_frames` and the destructor wait for anything.
class CalibrationWorker : Immovable {
 public:
  enum class Request { take, undo, finish };

  struct News {
    SessionState state;
    std::optional<double> fitting;  ///< The share of a running fit that is done.
    std::string failure;
  };

  /// Leave the session alone while this lives. `wake` is called from the thread when there is news.
  CalibrationWorker(CalibrationSession& session, std::function<void()> wake);

  /// Taken only if the thread is idle. Its buffers are held only while the thread copies them.
  void offer(const FramePair& pair, Duration time);
  /// Waits for that copy. Call it, or destroy this, before a pool goes.
  void release_frames();
  /// After a calibration is saved, any request goes on taking views.
  void request(Request what) { waiting_.push_back(what); }

  /// Call it at every turn of the loop, before `offer`: it also hands over the requests.
  std::optional<News> poll();

 private:
  /// While it is idle, the caller may touch `offered_` and `requests_`. Otherwise the thread may.
  enum class Stage { idle, copying, working };

  void work(const std::stop_token& stop);
  void search_offer();
  void serve(Request what, const std::stop_token& stop);
  void publish(std::optional<double> fitting, const std::string& failure = {});

  CalibrationSession& session_;
  std::function<void()> wake_;
  std::pair<std::size_t, TimePoint> last_offer_;
  std::vector<Request> waiting_;

  std::atomic<Stage> stage_ = Stage::idle;
  std::optional<FramePair> offered_;
  Duration offered_time_{};
  health::PairCopy copy_;
  std::vector<Request> requests_;

  std::mutex mutex_;
  std::optional<News> news_;

  WakeSignal wake_thread_;
  std::jthread thread_;
};

}  // namespace stereoscope
