#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <stereoscope/stereo_pair.hpp>
#include <string>
#include <vector>

#include "compute/cuda/client_work.hpp"

namespace stereoscope::python {

class Lender;

/// A pair that Python holds: a `Pair`, its arrays, and all that was made of them without a copy.
struct Loan final : Immovable {
  Loan(std::shared_ptr<Lender> from, StereoPair lent, std::shared_ptr<const std::string> json);
  ~Loan() override;

  std::shared_ptr<Lender> lender;
  StereoPair pair;
  std::shared_ptr<const std::string> geometry;  ///< As JSON.
  std::atomic<bool> used_on_gpu = false;        ///< Whether a client's kernels may read it.
};

/// Counts a capture's loans. A client drops a tensor as soon as it has queued the work on it, so
/// device memory goes back to the capture only behind a fence.
class Lender final : public std::enable_shared_from_this<Lender>, Immovable {
 public:
  /// `gpu` is null for pairs in host memory.
  Lender(std::size_t most_held, std::shared_ptr<const cuda::ClientWork> gpu)
      : most_held_(most_held), gpu_(std::move(gpu)) {}

  /// What the capture must allow: beside the loans, as many may wait behind a fence.
  static std::size_t leases_for(std::size_t most_held) { return 2 * most_held + 1; }
  [[nodiscard]] const cuda::ClientWork* gpu() const { return gpu_.get(); }
  [[nodiscard]] bool is_full();

  // These three are for one thread at a time.
  /// Call it before the capture makes a pair. Throws if no more may be held.
  void make_room();
  std::shared_ptr<Loan> lend(StereoPair pair);
  /// From now on, each pair is freed when it comes back.
  void close() noexcept;

 private:
  friend Loan;
  using Pairs = std::vector<StereoPair>;

  void take_back(StereoPair pair, bool used_on_gpu) noexcept;
  void free_now(Pairs pairs) const noexcept;

  std::size_t most_held_;
  std::shared_ptr<const cuda::ClientWork> gpu_;
  StereoGeometry geometry_;
  std::shared_ptr<const std::string> geometry_json_;
  /// They sit out one pair, so that the capture's work on that pair runs beside the client's.
  Pairs fenced_;
  cuda::ClientWork::Fence fence_;

  std::mutex mutex_;
  std::size_t held_ = 0;
  Pairs returned_;  ///< They have no fence yet.
  bool closed_ = false;
};

}  // namespace stereoscope::python
