#pragma once

#include <memory>
#include <optional>
#include <stereoscope/stereo_pair.hpp>

#include "compute/depth_device.hpp"
#include "compute/engine.hpp"
#include "compute/histogram.hpp"
#include "compute/target.hpp"

namespace stereoscope {

/// The queues, memory and routes of one kind of processor. It must outlive all that it makes.
class Backend : Immovable {
 public:
  [[nodiscard]] virtual WorkQueue& queue(std::size_t eye) = 0;
  /// The memory that its engines read fastest.
  [[nodiscard]] FramePool::Allocator allocator() const { return allocator_; }

  virtual std::unique_ptr<Target> make_target(const Mode& mode, Destination destination,
                                              const TargetSetup& setup) = 0;
  /// For an engine's `device_frame` where it has one, unless `uploaded` gives a host frame's
  /// format.
  virtual std::unique_ptr<HistogramQueue> make_histograms(
      std::size_t /*eye*/, const std::optional<RawFormat>& /*uploaded*/) {
    return make_cpu_histogram_queue();
  }
  virtual std::unique_ptr<DepthDevice> make_depth_device() { return make_cpu_depth_device(); }

 protected:
  explicit Backend(FramePool::Allocator allocate) : allocator_(allocate) {}

 private:
  FramePool::Allocator allocator_;
};

}  // namespace stereoscope
