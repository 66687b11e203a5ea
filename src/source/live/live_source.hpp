#pragma once

#include <deque>
#include <mutex>

#include "base/distribution.hpp"
#include "source/frame_source.hpp"
#include "source/live/auto_exposure.hpp"
#include "source/live/camera_thread.hpp"
#include "source/live/pairer.hpp"

namespace stereoscope {

struct LiveOptions {
  CameraSettings settings;
  PairingOptions pairing;
  std::optional<Split> split;
  /// For cameras that mislabel their pattern, or put their samples at the top of each word.
  std::array<std::optional<Pattern>, max_eyes> patterns;
  std::optional<Packing> packing;
  std::size_t queue = 1;    ///< Pairs kept for a slow taker; beyond that the oldest is dropped.
  std::uint64_t limit = 0;  ///< Pairs to deliver; 0 for no limit.
  bool stamped = false;     ///< The cameras' times are on one clock, as ROS's stamps are.
  /// For cameras that bring their own. It may change only on their threads.
  std::function<std::shared_ptr<const StoredCalibration>()> calibration;
};

/// Pairs from two cameras or from one that holds both eyes, or a lone camera's frames.
class LiveSource final : public FrameSource, private CameraControl {
 public:
  /// Opens and sets up the cameras, or throws.
  LiveSource(const std::vector<CameraOpener>& openers, LiveOptions options);
  ~LiveSource() override { stop(); }

  [[nodiscard]] SourceInfo info() const override;
  [[nodiscard]] std::shared_ptr<const StoredCalibration> calibration() const override;
  [[nodiscard]] bool reshaped() const override;

  void start(FramePool& pool, std::function<void()> on_news) override;
  void stop() override;
  void set_pool(FramePool& pool) override;

  [[nodiscard]] bool has_pair() const override;
  std::optional<FramePair> take() override;
  [[nodiscard]] bool finished() const override;
  [[nodiscard]] std::optional<TimePoint> next_due() const override;
  [[nodiscard]] SourceCounters counters() const override;
  [[nodiscard]] Warnings warnings(TimePoint now) const override;
  [[nodiscard]] CameraControl* cameras() override { return this; }

  /// Whether every camera is there and has every change, so that its state is the result.
  [[nodiscard]] bool up_to_date() const;

  [[nodiscard]] bool paused() const override;
  void set_paused(bool paused) override;
  void step(int pairs) override;

 private:
  [[nodiscard]] CameraSettings settings() const override;
  void change(const CameraSettings& settings) override;
  [[nodiscard]] std::vector<CameraState> states() const override;

  void receive(std::size_t camera, Grab grab);
  /// Whether there is news.
  bool deliver(FramePair pair);
  void adjust_exposure(const FramePair& pair);
  [[nodiscard]] double rate_to_keep(const std::vector<CameraState>& cameras);
  void log_time_source();
  void feed_tap();
  [[nodiscard]] std::string cause_of_silence(std::size_t camera, TimePoint now) const;
  [[nodiscard]] Duration stale_after(std::size_t camera) const;

  LiveOptions options_;
  bool right_first_ = false;
  std::function<void()> on_news_;
  // As they were at `start`, and fixed until `stop`.
  SourceInfo shape_;
  std::vector<RawFormat> camera_formats_;
  std::shared_ptr<const StoredCalibration> calibration_;

  mutable std::mutex mutex_;
  Pairer pairer_;
  std::deque<FramePair> queue_;
  std::deque<FramePair> untapped_;
  std::array<TimePoint, max_eyes> last_frame_{};
  std::optional<TimePoint> last_pair_;
  bool warned_of_pairing_ = false;
  std::optional<TimeSource> logged_time_source_;
  bool paused_ = false;
  bool stepping_ = false;
  bool ended_ = false;
  std::uint64_t delivered_ = 0;
  std::uint64_t superseded_ = 0;
  Duration skew_{};
  Distribution skews_;
  AutoExposure exposure_;
  std::optional<FramePair> to_measure_;
  /// The cameras' rate before automatic exposure, which could otherwise move its own limit.
  std::optional<double> stated_rate_;

  std::mutex tap_mutex_;  ///< Either camera's thread may finish a pair. Taken before `mutex_`.

  std::deque<CameraThread> threads_;
};

}  // namespace stereoscope
