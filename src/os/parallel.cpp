#include "os/parallel.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <vector>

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

}  // namespace

void in_parallel(int count, int threads, const std::function<void(int)>& work) {
  thread_local WorkerPool pool;
  // The pool outlives this context, so the work carries it.
  pool.run(count, threads, with_this_context(std::cref(work)));
}

}  // namespace stereoscope
