#include "sink/recorder.hpp"

#include "base/log.hpp"
#include "io/recording/recording_writer.hpp"
#include "os/system.hpp"
#include "sink/recording_job.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_spares = 8;

fs::path automatic_name(std::string_view prefix) {
  const std::tm local = local_time();
  return fmt::format("{}_{}{:02}{:02}_{:02}{:02}{:02}.mcap", prefix, local.tm_year + 1900,
                     local.tm_mon + 1, local.tm_mday, local.tm_hour, local.tm_min, local.tm_sec);
}

void apply_changes(RecordingSetup& setup, const std::map<std::string, std::string>& changes) {
  for (const auto& [name, value] : changes) setup.options[name] = value;
  std::erase_if(setup.options, [](const auto& option) { return option.second.empty(); });
}

}  // namespace

std::string to_string(const RecordingProgress& progress) {
  if (!progress.failure.empty()) return progress.failure;
  if (progress.pairs == 0)
    return fmt::format("no pair came, so {} was not written", progress.path.string());
  std::string text = fmt::format("wrote {} pair{} ({:.1f} s, {:.1f} MB) to {}", progress.pairs,
                                 progress.pairs == 1 ? "" : "s", progress.seconds,
                                 static_cast<double>(progress.bytes) / 1e6, progress.path.string());
  if (progress.gaps > 0)
    text += fmt::format("; {} more were left out because the disk was too slow", progress.gaps);
  return text;
}

// The offset is taken once, so that setting the clock cannot make a recording's time run backwards.
Recorder::Recorder(RecorderOptions options, Hooks hooks)
    : options_(std::move(options)),
      hooks_(std::move(hooks)),
      to_wall_clock_(std::chrono::system_clock::now().time_since_epoch() -
                     Clock::now().time_since_epoch()) {
  status_.keeping = options_.keep_last > Duration();
}

Recorder::~Recorder() = default;

void Recorder::begin(const fs::path& path, IfExists if_exists, std::deque<Pair> backlog) {
  end();
  recording_ = jobs_.emplace_back(
      std::make_shared<RecordingJob>(path, if_exists, options_, std::move(backlog)));
  status_.recording = true;
}

void Recorder::end() {
  if (recording_) recording_->close();
  status_.recording = false;
}

void Recorder::toggle() {
  const std::scoped_lock lock(mutex_);
  collect_finished();
  if (status_.recording) return end();
  begin(options_.folder / automatic_name("recording"), IfExists::number);
}

void Recorder::start(const fs::path& path, IfExists if_exists) {
  const std::scoped_lock lock(mutex_);
  begin(path, if_exists);
}

void Recorder::start_with_recent(const fs::path& path, IfExists if_exists) {
  const std::scoped_lock lock(mutex_);
  begin(path, if_exists, ring_);
}

void Recorder::save(std::string_view prefix, std::deque<Pair> pairs) {
  jobs_.push_back(std::make_shared<RecordingJob>(options_.folder / automatic_name(prefix),
                                                 IfExists::number, options_, std::move(pairs)));
  jobs_.back()->close();
}

void Recorder::save_recent() {
  const std::scoped_lock lock(mutex_);
  collect_finished();
  if (!status_.keeping) return set_notice("nothing is held. Start with --keep-last SECONDS", true);
  if (ring_.empty()) return set_notice("no pair has come yet", true);
  // Each save keeps its pairs alive, so one at a time bounds the memory.
  if (const auto earlier = saving_.lock(); earlier && !earlier->done())
    return set_notice("still saving; try again when that is done", true);
  save("last", ring_);
  saving_ = jobs_.back();
  set_notice(fmt::format("saving the last {:.1f} s", status_.seconds_held));
}

void Recorder::on_fault(const std::string& problem) {
  const std::scoped_lock lock(mutex_);
  collect_finished();
  // A camera that keeps failing must not fill the disk with the same pairs.
  const auto count =
      static_cast<std::ptrdiff_t>(std::min(std::exchange(new_since_fault_, 0), ring_.size()));
  if (count == 0) return;
  save("fault", {ring_.end() - count, ring_.end()});
  set_notice("saving what came before this fault: " + problem);
}

void Recorder::set_option(const std::string& long_name, const std::string& value) {
  const std::scoped_lock lock(mutex_);
  changed_options_[long_name] = value;
  if (!setup_) return;
  auto setup = std::make_shared<RecordingSetup>(*setup_);
  apply_changes(*setup, changed_options_);
  setup_ = std::move(setup);
}

void Recorder::on_start(const SourceInfo& info) {
  auto setup = std::make_shared<RecordingSetup>(RecordingSetup{info.eyes, info.fps});
  if (hooks_.complete_setup) hooks_.complete_setup(*setup);
  const std::scoped_lock lock(mutex_);
  apply_changes(*setup, changed_options_);
  setup_ = std::move(setup);
}

Recorder::Pair Recorder::hold(const FramePair& pair, std::shared_ptr<const RecordingSetup> setup) {
  std::unique_ptr<HeldPair> held;
  if (const std::scoped_lock lock(spares_mutex_); !spares_.empty()) {
    held = std::move(spares_.back());
    spares_.pop_back();
  }
  if (!held) held = std::make_unique<HeldPair>();
  held->setup = std::move(setup);
  held->copy(pair);
  held->note = {.time = pair.eyes[0].stamp.exposed.value_or(pair.arrival) + to_wall_clock_,
                .skew = pair.skew};
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    FrameStamp& stamp = held->note.stamps.at(eye) = pair.eyes.at(eye).stamp;
    if (stamp.arrival != TimePoint()) stamp.arrival += to_wall_clock_;
    if (stamp.exposed) *stamp.exposed += to_wall_clock_;
  }
  if (hooks_.complete_note) hooks_.complete_note(pair, held->note);
  return {held.release(), [this](HeldPair* used) {
            std::unique_ptr<HeldPair> spare(used);
            const std::scoped_lock lock(spares_mutex_);
            if (spares_.size() < most_spares) spares_.push_back(std::move(spare));
          }};
}

void Recorder::on_pair(const FramePair& pair) {
  std::vector<Pair> evicted;  // They go when the lock has.
  std::unique_lock lock(mutex_);
  collect_finished();
  const std::shared_ptr<RecordingJob> job = status_.recording ? recording_ : nullptr;
  if (!job && !status_.keeping) return;
  std::shared_ptr<const RecordingSetup> setup = setup_;
  lock.unlock();
  const Pair held = hold(pair, std::move(setup));
  if (job) options_.source_can_wait ? job->wait_and_add(held) : job->offer(held);
  lock.lock();
  if (status_.keeping) keep(held, evicted);
  lock.unlock();
}

void Recorder::keep(Pair pair, std::vector<Pair>& evicted) {
  ring_bytes_ += pair->pixels.size();
  ring_.push_back(std::move(pair));
  ++new_since_fault_;
  // Against the newest pair, not the clock: what came before a silence stays.
  const auto held = [this] { return ring_.back()->note.time - ring_.front()->note.time; };
  while (ring_.size() > 1 && (held() > options_.keep_last || ring_bytes_ > options_.keep_bytes)) {
    if (held() <= options_.keep_last && !std::exchange(warned_of_memory_, true)) {
      set_notice(fmt::format("only the last {:.1f} s fit in {} MB. Raise --keep-memory for more",
                             to_milliseconds(held()) / 1000, options_.keep_bytes / 1'000'000));
      log::write(log::Level::warning, status_.notice);
    }
    ring_bytes_ -= ring_.front()->pixels.size();
    evicted.push_back(std::move(ring_.front()));
    ring_.pop_front();
  }
  status_.seconds_held = to_milliseconds(held()) / 1000;
}

void Recorder::set_notice(std::string notice, bool failure) {
  status_.notice = std::move(notice);
  status_.notice_is_failure = failure;
  ++status_.notices;
}

void Recorder::collect_finished() {
  std::erase_if(jobs_, [this](const std::shared_ptr<RecordingJob>& job) {
    if (!job->done()) return false;
    const RecordingProgress result = job->progress();
    set_notice(to_string(result), !result.failure.empty());
    if (first_failure_.empty()) first_failure_ = result.failure;
    if (job == recording_) status_.recording = false;
    return true;
  });
}

RecorderStatus Recorder::status() {
  const std::scoped_lock lock(mutex_);
  collect_finished();
  if (recording_) status_.progress = recording_->progress();
  status_.saving = jobs_.size() > (status_.recording ? 1U : 0U);
  return status_;
}

bool Recorder::wind_up() {
  const std::scoped_lock lock(mutex_);
  end();
  collect_finished();
  return jobs_.empty();
}

void Recorder::finish() {
  std::unique_lock lock(mutex_);
  end();
  for (collect_finished(); !jobs_.empty(); collect_finished()) {
    const std::shared_ptr<RecordingJob> job = jobs_.front();
    lock.unlock();
    job->close();
    job->wait_until_done();
    lock.lock();
  }
  if (!first_failure_.empty()) throw Error({ErrorKind::output}, "{}", first_failure_);
}

}  // namespace stereoscope
