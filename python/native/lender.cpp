#include "native/lender.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "apps/cli/geometry_output.hpp"
#include "base/error.hpp"
#include "native/interpreter.hpp"

namespace stereoscope::python {

Loan::Loan(std::shared_ptr<Lender> from, StereoPair lent, std::shared_ptr<const std::string> json)
    : lender(std::move(from)), pair(std::move(lent)), geometry(std::move(json)) {}

Loan::~Loan() {
  const log::Scope logging(queue_context());
  lender->take_back(std::move(pair), used_on_gpu);
}

bool Lender::is_full() {
  const std::scoped_lock lock(mutex_);
  return held_ >= most_held_;
}

void Lender::make_room() {
  if (is_full()) {
    throw UsageError({.option = "most_held"},
                     "{} pairs are held already, and each array or tensor holds its pair. Drop "
                     "one, keep a copy of its pixels instead, or raise most_held=.",
                     most_held_);
  }
  if (fence_) {
    for (const StereoPair& pair : fenced_) fence_(pair.stream);
    fenced_.clear();
    fence_ = {};
  }
  {
    const std::scoped_lock lock(mutex_);
    std::ranges::move(returned_, std::back_inserter(fenced_));
    returned_.clear();
  }
  if (!fenced_.empty()) fence_ = gpu_->fence();
}

std::shared_ptr<Loan> Lender::lend(StereoPair pair) {
  if (!geometry_json_ || pair.geometry != geometry_) {
    geometry_ = pair.geometry;
    geometry_json_ = std::make_shared<std::string>(describe_geometry(geometry_).dump());
  }
  auto loan = std::make_shared<Loan>(shared_from_this(), std::move(pair), geometry_json_);
  const std::scoped_lock lock(mutex_);
  ++held_;
  return loan;
}

void Lender::close() noexcept {
  free_now(std::exchange(fenced_, {}));
  fence_ = {};
  std::unique_lock lock(mutex_);
  closed_ = true;
  Pairs returned = std::exchange(returned_, {});
  lock.unlock();
  free_now(std::move(returned));
}

void Lender::take_back(StereoPair pair, bool used_on_gpu) noexcept {
  // The count goes down last, so that the capture never has more leases out than it allows.
  if (!used_on_gpu) pair.lease.reset();
  std::unique_lock lock(mutex_);
  --held_;
  if (!used_on_gpu) return;
  returned_.push_back(std::move(pair));
  if (!closed_) return;
  Pairs returned = std::exchange(returned_, {});
  lock.unlock();
  free_now(std::move(returned));
}

void Lender::free_now(Pairs pairs) const noexcept {
  if (pairs.empty()) return;
  // Their memory waits for their stream before it is freed.
  log::try_quietly([&] {
    const cuda::ClientWork::Fence fence = gpu_->fence();
    for (const StereoPair& pair : pairs) fence(pair.stream);
    pairs.clear();
  });
}

}  // namespace stereoscope::python
