#pragma once

#include <cstdint>
#include <memory>
#include <stereoscope/options.hpp>
#include <stereoscope/stereo_pair.hpp>
#include <stop_token>

#include "base/immovable.hpp"
#include "base/time.hpp"
#include "source/source_info.hpp"

namespace stereoscope {

/// What a target's clients want just now. Nothing else is computed for it.
struct Demand {
  bool pictures = false;
  DepthOutput depth = DepthOutput::none;
};

/// A pair on its way to a target. Its pictures are RGBA in host memory, and have no pixels if no
/// target wanted them.
struct OutgoingPair {
  StereoPair pair;
  Presentation presentation;
  std::shared_ptr<const SourceInfo> source;  ///< Another one after each change of shape.
  /// There is a calibration, but it is switched off or does not fit.
  bool left_unrectified = false;
  TimePoint taken;  ///< When it was exposed, or else when it arrived.
  /// Since 1970, for a source with no times. A pair's pictures and depth have the same.
  std::int64_t offered_ns = 0;
};

/// Where `--to` sends pairs. Each has a thread of its own, so that none waits for another.
class Publisher : Immovable {
 public:
  /// Asked before each pair, from any thread. It must not block.
  [[nodiscard]] virtual Demand demand() const = 0;
  /// On the target's thread. While it blocks, newer pairs replace each other. It must return soon
  /// after `stop`. False says that the only reader has left. It throws if the target has failed.
  virtual bool send(const OutgoingPair& outgoing, const std::stop_token& stop) = 0;
  /// With `pair.depth` and the pictures, for as many pairs as can be matched. It comes from another
  /// thread than `send`, and must not wait for a client.
  virtual void send_depth(const OutgoingPair& /*outgoing*/) {}
  /// After the last pair, on the target's thread: lets what is under way arrive, until `stop`.
  virtual void finish(const std::stop_token& /*stop*/) {}
  /// How long the last pairs and `finish` may take before `stop` comes.
  [[nodiscard]] virtual Duration patience() const { return usual_patience; }

  static constexpr std::chrono::seconds usual_patience{1};
};

struct PublisherSetup {
  std::string_view target;  ///< As it was given to `--to`.
  const Options& options;   ///< For the length of the call.
  SourceInfo source;
  Size picture;  ///< Of the left eye, at first.
  StereoGeometry geometry;
  /// The source waits for this target, so pairs come as fast as it takes them and none may be lost.
  bool lossless = false;
  bool from_cameras = false;
};

struct TargetKind {
  bool (*claims)(std::string_view target);
  /// Throws now if the target cannot work.
  std::unique_ptr<Publisher> (*open)(const PublisherSetup& setup);
  /// Clients come and go. Otherwise there is one reader, from the start.
  bool is_server = false;
};

/// Throws a UsageError if there is none.
const TargetKind& target_kind_for(std::string_view target);

}  // namespace stereoscope
