#include "sink/recording_job.hpp"

#include "base/log.hpp"
#include "io/recording/recording_writer.hpp"
#include "os/background.hpp"
#include "os/thread.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

// What waits is lost in a crash, so the queue is short in time as well as in bytes.
constexpr Duration longest_wait = 500ms;
constexpr std::size_t most_queued_bytes = std::size_t{1} << 30;
constexpr std::size_t most_queued_when_waiting = 3;

}  // namespace

RecordingJob::RecordingJob(std::filesystem::path path, IfExists if_exists, RecorderOptions options,
                           std::deque<Pair> backlog)
    : if_exists_(if_exists), options_(std::move(options)), progress_{std::move(path)} {
  for (Pair& pair : backlog) push(std::move(pair));
  thread_ = start_thread([this] { run(); });
}

void RecordingJob::push(Pair pair) {
  queued_bytes_ += pair->pixels.size();
  queue_.push_back({std::move(pair), Clock::now(), progress_.gaps});
  changed_.notify_all();
}

void RecordingJob::offer(Pair pair) {
  Lock lock(mutex_);
  if (closed_) return;
  if (queue_.empty() ||
      (Clock::now() - queue_.front().since < longest_wait && queued_bytes_ < most_queued_bytes))
    return push(std::move(pair));
  if (++progress_.gaps > 1) return;
  const std::string path = progress_.path.string();
  lock.unlock();
  log::warn("{}: the disk is too slow, so pairs are being left out. Use a faster one{}.", path,
            options_.compression == mcap::Compression::none ? ", or a lower --fps"
                                                            : ", or --compression none");
}

void RecordingJob::wait_and_add(Pair pair) {
  Lock lock(mutex_);
  changed_.wait(lock, [this] { return closed_ || queue_.size() < most_queued_when_waiting; });
  if (!closed_) push(std::move(pair));
}

void RecordingJob::close() {
  const Lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void RecordingJob::run() {
  block_write_signals();
  if (options_.beside_display) run_in_background(CoreShare::quarter);
  std::string failure;
  try {
    write_all();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  std::deque<QueuedPair> unwritten;
  Lock lock(mutex_);
  closed_ = true;
  unwritten.swap(queue_);
  if (!failure.empty() && progress_.pairs > 0)
    failure += fmt::format(" The first {} pairs are in the file, and play.", progress_.pairs);
  progress_.failure = failure;
  const RecordingProgress result = progress_;
  lock.unlock();
  unwritten.clear();
  if (failure.empty() && result.pairs > 0) {
    log::write(result.gaps > 0 ? log::Level::warning : log::Level::info, to_string(result));
  } else if (!failure.empty() && options_.beside_display) {
    log::warn("the recording has stopped: {}", failure);
  }
  lock.lock();
  done_ = true;
  changed_.notify_all();
}

void RecordingJob::write_all() {
  const auto next = [this]() -> QueuedPair {
    Lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !queue_.empty(); });
    return queue_.empty() ? QueuedPair{} : queue_.front();
  };
  QueuedPair queued = next();
  if (!queued.pair) return;
  const TimePoint first = queued.pair->note.time;
  RecordingWriter writer(progress().path, if_exists_, queued.pair->setup->eyes.size(),
                         options_.compression);
  std::exception_ptr failure;
  try {
    for (; queued.pair; queued = next()) {
      writer.add(*queued.pair, queued.gaps);
      const Lock lock(mutex_);
      queue_.pop_front();
      queued_bytes_ -= queued.pair->pixels.size();
      progress_.path = writer.file().path();
      ++progress_.pairs;
      progress_.bytes = writer.file().size();
      progress_.seconds = to_milliseconds(queued.pair->note.time - first) / 1000;
      changed_.notify_all();
    }
  } catch (const Error&) {
    failure = std::current_exception();
  }
  try {
    writer.finish(progress().gaps);
  } catch (const Error&) {
    if (!failure) failure = std::current_exception();
  }
  try {
    writer.file().check_not_deleted();
  } catch (const Error&) {
    const Lock lock(mutex_);
    progress_ = {progress_.path};  // Nothing that was written remains.
    throw;
  }
  if (failure) std::rethrow_exception(failure);
  const Lock lock(mutex_);
  progress_.bytes = writer.file().size();
}

void RecordingJob::wait_until_done() {
  Lock lock(mutex_);
  changed_.wait(lock, [this] { return done_; });
}

bool RecordingJob::done() const {
  const Lock lock(mutex_);
  return done_;
}

RecordingProgress RecordingJob::progress() const {
  const Lock lock(mutex_);
  return progress_;
}

}  // namespace stereoscope
