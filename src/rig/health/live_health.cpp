#include "rig/health/live_health.hpp"

#include <utility>

#include "base/cv_threads.hpp"
#include "os/sleep.hpp"
#include "os/thread.hpp"

namespace stereoscope::health {
namespace {

using namespace std::chrono_literals;

/// What was done, and any doubt of the correction that is in use.
Update::Notice notice_of(std::string done, const RigMonitor& monitor) {
  if (monitor.doubt().empty()) return {std::move(done)};
  return {fmt::format("{}. {}", done, monitor.doubt()), true};
}

}  // namespace

LiveHealth::LiveHealth(RigSetup setup, std::function<void()> wake, std::filesystem::path folder)
    : wake_(std::move(wake)),
      folder_(std::move(folder)),
      why_not_correctable_(RigMonitor::why_not_correctable(setup)) {
  for (const EyeInfo& eye : setup.source.eyes) formats_.push_back(eye.format);
  if (!measures()) return;
  owner_ = Owner::caller;
  copier_ = start_thread([this](const std::stop_token& stop) { copy_offers(stop); });
  worker_ = start_thread([this, rig = std::move(setup)](const std::stop_token& stop) mutable {
    attempt([&] { work(std::move(rig), stop); });
  });
}

bool LiveHealth::offer(const FramePair& pair) {
  if (owner_ != Owner::caller || last_taken_ == std::pair(pair.index, pair.arrival)) return false;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    if (!pair.eyes.at(eye).buffer || pair.eyes.at(eye).format.size != formats_[eye].size)
      return false;
  }
  last_taken_ = {pair.index, pair.arrival};
  offered_ = pair;
  owner_ = Owner::copier;
  wake_copier_.notify();
  return true;
}

void LiveHealth::release_frames() {
  while (owner_ == Owner::copier) sleep_for(100us);
}

std::optional<Update> LiveHealth::poll() {
  // The worker may be held up for long with the lock. It wakes us when it has let go.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? std::exchange(update_, std::nullopt) : std::nullopt;
}

void LiveHealth::request(Request what) {
  if (!why_not_correctable_.empty()) throw Error("{}", why_not_correctable_);
  request_ = what;
  wake_worker_.notify();
}

void LiveHealth::save() {
  if (!why_not_correctable_.empty()) throw Error("{}", why_not_correctable_);
  save_wanted_ = true;
  wake_worker_.notify();
}

// A thread apart from the worker, which a busy machine holds up while it holds a buffer.
void LiveHealth::copy_offers(const std::stop_token& stop) {
  run_in_background(CoreShare::half);
  const std::stop_callback on_stop(stop, [this] { wake_copier_.notify(); });
  for (; !stop.stop_requested(); wake_copier_.wait()) {
    if (owner_ != Owner::copier) continue;
    attempt([&] {
      incoming_.assign(*offered_);
      incoming_index_ = offered_->index;
    });
    offered_.reset();
    owner_ = Owner::worker;
    wake_worker_.notify();
  }
}

void LiveHealth::work(RigSetup setup, const std::stop_token& stop) {
  run_in_background(CoreShare::sixth);
  const std::stop_callback on_stop(stop, [this] { wake_worker_.notify(); });
  RigMonitor monitor(std::move(setup));
  PairCopy pair;
  std::optional<std::size_t> index;
  bool resting = false;
  TimePoint measured_at;
  const auto measure = [&] {
    // A failure must not leave the last figure on show.
    Measurement measurement{.pair_index = *index, .why_no_alignment = "the measurement failed"};
    attempt([&] { on_this_thread_alone([&] { measurement = monitor.measure(pair, *index); }); });
    publish([&](Update& update) { update.measurement = std::move(measurement); });
    measured_at = Clock::now();
  };
  while (!stop.stop_requested()) {
    if (!resting && owner_ == Owner::worker) {
      resting = true;
      if (incoming_index_) {
        std::swap(pair, incoming_);
        index = std::exchange(incoming_index_, std::nullopt);
        measure();
      }
    }
    // A request waits for a pair that is on its way, since the last one may be hours old.
    const bool asked = request_ != Request::none || save_wanted_;
    const bool serving = asked && (resting || owner_ == Owner::caller);
    // A paused source offers nothing new, so the pair at hand serves again.
    if (index && serving && serve_requests(monitor)) measure();
    const Duration rest = measured_at + figure_rest - Clock::now();
    if (resting && rest > 0s) {
      wake_worker_.wait_for(rest);
      continue;
    }
    if (std::exchange(resting, false)) owner_ = Owner::caller;
    wake_worker_.wait();
  }
  // A save that was asked for just before quitting is not lost.
  if (save_wanted_ && index) serve_requests(monitor);
}

bool LiveHealth::serve_requests(RigMonitor& monitor) {
  // Read first, so that a save never overtakes the correction that was asked for before it.
  const bool saving = save_wanted_.exchange(false);
  bool changed = false;
  if (const Request what = request_.exchange(Request::none); what != Request::none) {
    attempt([&] {
      RigMonitor::Change change;
      on_this_thread_alone(
          [&] { change = what == Request::undo ? monitor.undo() : monitor.correct(); });
      changed = true;
      corrected_ = monitor.corrected();
      doubted_ = !monitor.doubt().empty();
      publish([&](Update& update) {
        update.tables = std::move(change.tables);
        update.rig = monitor.rig();
        update.measurement.reset();
        update.notices.push_back(notice_of(change.summary, monitor));
      });
    });
  }
  if (saving) {
    attempt([&] {
      const std::string name = monitor.save(folder_).string();
      publish([&](Update& update) {
        update.notices.push_back(notice_of("saved " + name + "; give it to --calib", monitor));
      });
    });
  }
  return changed;
}

void LiveHealth::attempt(const std::function<void()>& task) {
  try {
    task();
  } catch (const std::exception& failure) {
    publish([&](Update& update) { update.notices.push_back({failure.what(), true}); });
  }
}

void LiveHealth::publish(const std::function<void(Update&)>& add) {
  {
    const std::scoped_lock lock(mutex_);
    add(update_ ? *update_ : update_.emplace());
  }
  wake_();
}

}  // namespace stereoscope::health
