#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "source/live/camera.hpp"

namespace stereoscope {

/// Whether a camera must stop for this change. Only exposure and gain change while it streams.
bool needs_restart(CameraSettings from, const CameraSettings& to);

/// Runs one camera on a thread of its own. When the camera is lost, it reopens it with back-off
/// and gives it its settings again. Only the constructor, `join` and the destructor block.
class CameraThread : Immovable {
 public:
  /// Called on the camera's thread.
  struct Listener {
    /// With the period that the camera should keep, if any.
    std::function<void(std::optional<Duration>)> on_start;
    std::function<void(Grab)> on_grab;
    /// With the last settings that worked.
    std::function<void(const CameraSettings&)> on_refusal;
    /// With each new problem.
    std::function<void(const std::string&)> on_fault;
  };

  /// Opens and sets up the camera, or throws. `label` starts its log lines. Of settings that
  /// differ between the eyes, it takes those of `eye`.
  CameraThread(std::string label, std::size_t eye, CameraOpener open,
               const CameraSettings& settings);

  void start(FramePool& pool, Listener listener);
  void request_stop() { thread_.request_stop(); }
  /// Leaves the camera open, and holding no buffer.
  void join() { thread_ = {}; }

  void set_pool(FramePool& pool) { pool_ = &pool; }
  void change(const CameraSettings& settings);
  /// A step of automatic exposure, which is not logged. It lasts while the settings ask for that.
  void expose(double microseconds);

  [[nodiscard]] CameraState state() const;
  /// Whether the camera is there, and has every change.
  [[nodiscard]] bool up_to_date() const;
  [[nodiscard]] const std::string& identity() const { return identity_; }
  /// Why the camera is lost, or its frames useless; empty if neither.
  [[nodiscard]] std::string problem() const;
  [[nodiscard]] std::uint64_t reopenings() const { return reopenings_; }

 private:
  void run(const std::stop_token& stop);
  void reopen();
  void apply_change();
  void apply_exposure();
  void configure(const CameraSettings& both_eyes);
  void start_streaming();
  void receive();
  void track_damage(const Grab& grab);
  void set_problem(const std::string& problem);

  std::string label_;
  std::size_t eye_;
  CameraOpener open_;
  Listener listener_;
  std::atomic<FramePool*> pool_ = nullptr;
  std::atomic<std::uint64_t> reopenings_ = 0;

  // For the camera's thread alone.
  std::unique_ptr<Camera> camera_;
  const std::string identity_;
  CameraSettings applied_;
  std::optional<double> automatic_us_;  ///< The last step of automatic exposure.
  bool warned_of_exposure_ = false;
  bool streaming_ = false;
  std::optional<Duration> period_;
  TimePoint last_activity_;
  TimePoint next_trigger_;
  Duration back_off_{};
  std::uint32_t recent_damage_ = 0;  ///< A bit for each of the last frames.

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  CameraSettings wanted_;
  std::optional<double> wanted_exposure_us_;  ///< Until the camera has it.
  bool changing_ = false;
  bool lost_ = false;
  CameraState state_;  ///< Written by the camera's thread alone, which so reads it unlocked.
  std::string problem_;

  std::jthread thread_;
};

}  // namespace stereoscope
