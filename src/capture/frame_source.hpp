#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "core/frame.hpp"

namespace stereoscope {

struct SourceCounters {
  std::uint64_t delivered = 0;
  std::map<std::string, std::uint64_t> drops;  ///< By cause.
};

/// Pairs that arrive on a thread of their own, in a one-slot mailbox where the newest wins.
/// No call blocks.
class FrameSource : Immovable {
 public:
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

  [[nodiscard]] virtual bool paused() const = 0;
  virtual void set_paused(bool paused) = 0;
  /// Pauses, and delivers the pair this far from the last one taken.
  virtual void step(int pairs) = 0;
};

}  // namespace stereoscope
