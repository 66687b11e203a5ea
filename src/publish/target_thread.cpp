#include "publish/target_thread.hpp"

#include "base/passwords.hpp"
#include "os/background.hpp"
#include "os/thread.hpp"

namespace stereoscope {

TargetThread::TargetThread(std::string_view target, std::unique_ptr<Publisher> publisher)
    : publisher_(std::move(publisher)),
      status_{.name = hide_passwords(target)},
      thread_(start_thread([this](const std::stop_token& stop) {
        block_write_signals();
        const ErrorScope errors(ErrorKind::output);
        try {
          work(stop);
        } catch (const std::exception& failure) {
          fail(failure);
        }
        const std::scoped_lock lock(mutex_);
        waiting_.reset();
        done_ = true;
        changed_.notify_all();
      })) {}

void TargetThread::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return waiting_ || closed_; }) && waiting_ &&
         status_.is_open() && !stop.stop_requested()) {
    std::optional<OutgoingPair> outgoing = std::exchange(waiting_, std::nullopt);
    changed_.notify_all();
    lock.unlock();
    const bool has_reader = publisher_->send(outgoing.value(), stop);
    outgoing.reset();
    if (!has_reader) log::warn("--to {} takes no more pairs: its reader has left", status_.name);
    lock.lock();
    status_.reader_left = !has_reader;
    if (!has_reader) return;
    if (!stop.stop_requested()) ++status_.sent;
  }
  if (!status_.is_open()) return;
  lock.unlock();
  publisher_->finish(stop);
}

void TargetThread::fail(const std::exception& failure) {
  log::write(log::Level::error, failure.what());
  const std::scoped_lock lock(mutex_);
  status_.failure = failure.what();
}

Demand TargetThread::demand() const {
  if (const std::scoped_lock lock(mutex_); !status_.is_open()) return {};
  return publisher_->demand();
}

void TargetThread::offer(const OutgoingPair& outgoing) {
  const std::scoped_lock lock(mutex_);
  if (done_) return;
  if (waiting_) ++status_.skipped;
  waiting_ = outgoing;
  changed_.notify_all();
}

void TargetThread::skip() {
  if (!demand().pictures) return;
  const std::scoped_lock lock(mutex_);
  ++status_.skipped;
}

void TargetThread::offer_depth(const OutgoingPair& outgoing) {
  try {
    if (demand().depth != DepthOutput::none) publisher_->send_depth(outgoing);
  } catch (const std::exception& failure) {
    fail(failure);
  }
}

void TargetThread::wait_for_room(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [this] { return !waiting_; });
}

void TargetThread::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void TargetThread::wait_until_done(TimePoint deadline, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, stop, deadline, [this] { return done_; });
}

TargetStatus TargetThread::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

}  // namespace stereoscope
