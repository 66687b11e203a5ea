#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

#include "os/background.hpp"
#include "rig/health/rig_monitor.hpp"

namespace stereoscope::health {

/// What has happened since the last poll.
struct Update {
  /// Both eyes' new tables, for the upright frames, after a correction or its undoing.
  std::vector<RemapTable> tables;
  std::shared_ptr<const RectifiedRig> rig;  ///< What they came from.
  /// Always made with the newest tables.
  std::optional<Measurement> measurement;

  struct Notice {
    std::string text;
    bool failed = false;  ///< Or was done, with a warning.
  };
  std::vector<Notice> notices;  ///< The outcome of each request, for the user.
};

/// Measures a rig at a low priority, for one shape of its frames. Its calls are for one
/// thread, and only `release_frames` and the destructor wait for anything.
class LiveHealth : Immovable {
 public:
  /// From one measurement to the next: a figure must stand still to be read.
  static constexpr Duration figure_rest = std::chrono::milliseconds(250);

  /// `wake` is called from another thread when there is news. Corrections are saved in `folder`.
  LiveHealth(RigSetup setup, std::function<void()> wake, std::filesystem::path folder = {});

  /// Offer the pair on show at every turn of the loop, best just after drawing it. A few a second
  /// are taken, and their buffers are held only while another thread copies them.
  /// Says whether this one was.
  bool offer(const FramePair& pair);
  /// Waits for that copy. Call it, or destroy this, before a pool goes.
  void release_frames();

  std::optional<Update> poll();

  // Each is answered with a notice, and throws at once if the rig allows no correction. A pair that
  // was taken before is measured first.
  void correct() { request(Request::correct); }
  void undo() { request(Request::undo); }
  void save();

  /// False for a lone camera, of which there is never any news.
  [[nodiscard]] bool measures() const { return formats_.size() == max_eyes; }
  [[nodiscard]] bool corrected() const { return corrected_; }
  /// Whether the correction in use came with a warning.
  [[nodiscard]] bool doubted() const { return doubted_; }

 private:
  /// Who may touch `offered_` and `incoming_`: the caller, the copier or the worker.
  enum class Owner { caller, copier, worker };
  enum class Request { none, correct, undo };

  void request(Request what);
  void copy_offers(const std::stop_token& stop);
  void work(RigSetup setup, const std::stop_token& stop);
  /// Whether the kept pair should be measured again.
  bool serve_requests(RigMonitor& monitor);
  /// Gives a failure to the user as a notice.
  void attempt(const std::function<void()>& task);
  void publish(const std::function<void(Update&)>& add);

  std::function<void()> wake_;
  std::filesystem::path folder_;
  std::string why_not_correctable_;
  std::vector<RawFormat> formats_;
  std::optional<std::pair<std::size_t, TimePoint>> last_taken_;

  std::atomic<Owner> owner_ = Owner::worker;
  std::optional<FramePair> offered_;
  PairCopy incoming_;
  std::optional<std::size_t> incoming_index_;

  std::atomic<Request> request_ = Request::none;
  std::atomic<bool> save_wanted_ = false;
  std::atomic<bool> corrected_ = false;
  std::atomic<bool> doubted_ = false;

  std::mutex mutex_;
  std::optional<Update> update_;

  WakeSignal wake_copier_;
  WakeSignal wake_worker_;
  std::jthread copier_;
  std::jthread worker_;
};

}  // namespace stereoscope::health
