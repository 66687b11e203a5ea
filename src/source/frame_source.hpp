#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "image/frame.hpp"
#include "source/camera_settings.hpp"
#include "source/source_info.hpp"

namespace stereoscope {

struct StoredCalibration;

/// Between two cameras, in milliseconds. Only `latest` has a sign.
struct Skew {
  double latest, p50, p99, max;
};

struct SourceCounters {
  std::uint64_t delivered = 0;
  std::map<std::string, std::uint64_t> drops;  ///< By cause.
  std::uint64_t reopenings = 0;
  std::optional<Skew> skew;
  std::string paired_by;  ///< What two cameras' pairing rests on; empty for other sources.
};

/// Why an eye's picture, which should be live, is not. The title is empty while it is.
struct Warning {
  std::string title;
  std::string detail;
  bool at_fault = false;  ///< This eye's own camera is the cause.
  bool paused = false;    ///< The user asked for it.

  bool operator==(const Warning&) const = default;
};
using Warnings = std::array<Warning, max_eyes>;

/// Sees every pair that a source makes, in order, whether or not anyone takes it.
class PairTap : Immovable {
 public:
  /// From `FrameSource::start`, with the shape of the pairs that follow.
  virtual void on_start(const SourceInfo& info) = 0;
  /// On the source's thread, once the taker has been told of the pair. It may ask the source
  /// questions, and must not keep the buffers.
  virtual void on_pair(const FramePair& pair) = 0;
  /// On a camera's thread, when that is lost or its frames are useless.
  virtual void on_fault(const std::string& problem) = 0;
};

/// Pairs that arrive on a thread of their own, in a mailbox where the newest wins. No call but
/// `stop` blocks.
class FrameSource : Immovable {
 public:
  [[nodiscard]] virtual SourceInfo info() const = 0;
  /// What a live source says of its own lenses, or null.
  [[nodiscard]] virtual std::shared_ptr<const StoredCalibration> calibration() const { return {}; }
  /// Whether either has changed since `start`. Nothing more comes until it is started again, with
  /// a pool that fits.
  [[nodiscard]] virtual bool reshaped() const { return false; }

  /// Starts delivering. `on_news` is called from another thread for each pair, and at the end.
  virtual void start(FramePool& pool, std::function<void()> on_news) = 0;
  /// Blocks until nothing more is delivered and every buffer it held is back.
  virtual void stop() = 0;
  /// Later pairs go into this pool's buffers.
  virtual void set_pool(FramePool& pool) = 0;

  [[nodiscard]] virtual bool has_pair() const = 0;
  virtual std::optional<FramePair> take() = 0;
  /// True once the last pair has been taken. Throws what ended the source, if it failed.
  [[nodiscard]] virtual bool finished() const = 0;
  /// When the next pair should arrive, if that is known.
  [[nodiscard]] virtual std::optional<TimePoint> next_due() const = 0;
  [[nodiscard]] virtual SourceCounters counters() const = 0;
  [[nodiscard]] virtual Warnings warnings(TimePoint /*now*/) const { return {}; }
  /// Null for stored pairs.
  [[nodiscard]] virtual CameraControl* cameras() { return nullptr; }

  [[nodiscard]] virtual bool paused() const = 0;
  /// Lets a source of one pair stop repeating it. Otherwise it comes at the frame rate.
  virtual void allow_rest(bool /*allowed*/) {}
  /// Paused, or done with its only pair.
  [[nodiscard]] virtual bool at_rest() const { return paused(); }
  virtual void set_paused(bool paused) = 0;
  /// Pauses, and delivers the pair this far from the last one taken.
  virtual void step(int pairs) = 0;
  /// For stored pairs: delivers this one at once, and plays on from it unless paused.
  virtual void seek(std::size_t /*index*/) {}

  /// Before `start`.
  void set_tap(PairTap& tap) { tap_ = &tap; }

 protected:
  [[nodiscard]] PairTap* tap() const { return tap_; }

 private:
  PairTap* tap_ = nullptr;
};

/// Starts a source, and stops it before the pool and whatever `on_news` uses can go.
class RunningSource : Immovable {
 public:
  RunningSource(FrameSource& source, FramePool& pool, std::function<void()> on_news)
      : source_(source) {
    source.start(pool, std::move(on_news));
  }
  ~RunningSource() override { source_.stop(); }

 private:
  FrameSource& source_;
};

}  // namespace stereoscope
