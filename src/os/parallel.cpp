#include "os/parallel.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "os/large_copy.hpp"
#include "os/native_file.hpp"
#include "os/per_thread.hpp"
#include "os/thread.hpp"

namespace stereoscope {
namespace {

/// One calling thread's helpers.
class WorkerPool {
 public:
  void run(int count, int threads, const std::function<void(int)>& work) {
    const auto wanted = static_cast<std::size_t>(std::max(0, threads - 1));
    if (helpers_.size() > wanted) helpers_.resize(wanted);
    while (helpers_.size() < wanted) {
      helpers_.emplace_back([this](const std::stop_token& stop) {
        Lock lock(mutex_);
        while (begun_.wait(lock, stop, [this] { return next_ < count_; })) take_turns(lock);
      });
    }
    Lock lock(mutex_);
    work_ = &work;
    next_ = 0;
    count_ = unfinished_ = count;
    begun_.notify_all();
    take_turns(lock);
    finished_.wait(lock, [this] { return unfinished_ == 0; });
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void take_turns(Lock& lock) {
    while (next_ < count_) {
      const int index = next_++;
      lock.unlock();
      (*work_)(index);
      lock.lock();
      if (--unfinished_ == 0) finished_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any begun_;
  std::condition_variable finished_;
  const std::function<void(int)>* work_ = nullptr;
  int next_ = 0;
  int count_ = 0;
  int unfinished_ = 0;
  std::vector<std::jthread> helpers_;
};

/// A forked child has the pool but not its helpers, and would wait for them for ever.
class PoolOfProcess final : Immovable {
 public:
  ~PoolOfProcess() override { forget_parents_pool(); }

  WorkerPool& get() {
    forget_parents_pool();
    if (!pool_) pool_ = std::make_unique<WorkerPool>();
    return *pool_;
  }

 private:
  void forget_parents_pool() {
    // NOLINTNEXTLINE(bugprone-unused-return-value): it cannot be destroyed.
    if (const int now = process_id(); std::exchange(process_, now) != now) pool_.release();
  }

  int process_ = 0;
  std::unique_ptr<WorkerPool> pool_;
};

}  // namespace

void in_parallel(int count, int threads, const std::function<void(int)>& work) {
  auto& pool = of_this_thread<PoolOfProcess>();
  // The pool outlives this context, so the work carries it.
  pool.get().run(count, threads, with_this_context(std::cref(work)));
}

int copy_threads() {
  // More would only wait for the memory.
  constexpr unsigned most = 8;
  static const auto threads = std::clamp(std::thread::hardware_concurrency() / 2, 1U, most);
  return static_cast<int>(threads);
}

void copy_in_parts(std::size_t items, std::size_t item_bytes,
                   const std::function<void(std::size_t, std::size_t)>& copy, int threads) {
  // A smaller part is copied sooner than a helper wakes.
  constexpr std::size_t least_bytes = 512 << 10;
  const auto parts = std::min<std::size_t>(
      {items * item_bytes / least_bytes, items, static_cast<std::size_t>(threads)});
  if (parts < 2) return copy(0, items);
  std::vector<std::exception_ptr> failures(parts);
  const auto copy_part = [&](int number) {
    const auto part = static_cast<std::size_t>(number);
    const std::size_t first = items * part / parts;
    try {
      copy(first, items * (part + 1) / parts - first);
    } catch (...) {
      failures[part] = std::current_exception();
    }
  };
  // Not the pool of `in_parallel`, which would start and end helpers as the two take turns.
  auto& pool = of_this_thread<PoolOfProcess, struct ForCopies>();
  pool.get().run(static_cast<int>(parts), threads, with_this_context(copy_part));
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace stereoscope
