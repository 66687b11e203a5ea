#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/work_queue.hpp"

namespace stereoscope {

class Matcher;
struct MatchSetup;
struct ReprojectionJob;

/// The processor that computes depth: its memory, its matcher, and the queue that they share.
class DepthDevice : Immovable {
 public:
  /// It may outlive the device, and any thread may free it.
  using Memory = std::shared_ptr<std::uint8_t>;

  [[nodiscard]] virtual WorkQueue& queue() = 0;
  [[nodiscard]] virtual bool uses_host_memory() const = 0;
  virtual Memory allocate(std::size_t bytes) = 0;
  /// Host memory that downloads reach fastest.
  virtual Memory allocate_on_host(std::size_t bytes) = 0;
  virtual std::unique_ptr<Matcher> make_matcher(const MatchSetup& setup) = 0;

  // These may only queue their work.
  /// Later work sees both eyes' pictures whole.
  virtual void wait_for_eyes() = 0;
  virtual void reproject(const ReprojectionJob& job) = 0;
  virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* from, std::size_t bytes) = 0;
};

std::unique_ptr<DepthDevice> make_cpu_depth_device();

}  // namespace stereoscope
