#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "source/live/camera.hpp"

namespace stereoscope {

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

  /// Opens and sets up the camera, or throws. `label` starts its log lines.
  CameraThread(std::string label, CameraOpener open, const CameraSettings& settings);

  void start(FramePool& pool, Listener listener);
  void request_stop() { thread_.request_stop(); }
  /// Leaves the camera open, and holding no buffer.
  void join() { thread_ = {}; }

  void set_pool(FramePool& pool) { pool_ = &pool; }
  void change(const CameraSettings& settings);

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
  void configure(const CameraSettings& settings);
  void start_streaming();
  void receive();
  void track_damage(const Grab& grab);
  void set_problem(const std::string& problem);

  std::string label_;
  CameraOpener open_;
  Listener listener_;
  std::atomic<FramePool*> pool_ = nullptr;
  std::atomic<std::uint64_t> reopenings_ = 0;

  // For the camera's thread alone.
  std::unique_ptr<Camera> camera_;
  const std::string identity_;
  CameraSettings applied_;
  bool streaming_ = false;
  std::optional<Duration> period_;
  TimePoint last_activity_;
  TimePoint next_trigger_;
  Duration back_off_{};
  std::uint32_t recent_damage_ = 0;  ///< A bit for each of the last frames.

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  CameraSettings wanted_;
  bool changing_ = false;
  bool lost_ = false;
  CameraState state_;  ///< Written by the camera's thread alone, which so reads it unlocked.
  std::string problem_;

  std::jthread thread_;
};

}  // namespace stereoscope
