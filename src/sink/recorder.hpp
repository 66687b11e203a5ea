#pragma once

#include <deque>
#include <filesystem>
#include <mutex>

#include "io/mcap/format.hpp"
#include "os/new_file.hpp"
#include "source/frame_source.hpp"

namespace stereoscope {

struct HeldPair;
struct PairNote;
struct RecordingSetup;
class RecordingJob;

struct RecorderOptions {
  mcap::Compression compression = mcap::Compression::none;
  Duration keep_last{};  ///< What the flight recorder holds; 0 turns it off.
  std::size_t keep_bytes = 0;
  std::filesystem::path folder;  ///< For files that are named automatically.
  bool source_can_wait = false;  ///< Then a slow disk holds it up, and leaves no gap.
  bool beside_display = false;   ///< Then writing gives way, and a failure is logged at once.
};

/// How far one file has come.
struct RecordingProgress {
  std::filesystem::path path;
  std::uint64_t pairs = 0;
  std::uint64_t bytes = 0;
  std::uint64_t gaps = 0;  ///< Pairs left out because the disk was too slow.
  double seconds = 0;
  std::string failure;
};

/// As "wrote 300 pairs (10.0 s, 614 MB) to a.mcap", or the failure.
std::string to_string(const RecordingProgress& progress);

struct RecorderStatus {
  bool recording = false;
  RecordingProgress progress;  ///< The current recording, or else the last.
  bool saving = false;         ///< Whether another file is still being written.
  bool keeping = false;        ///< Whether the flight recorder is on.
  double seconds_held = 0;
  std::string notice;  ///< The last thing to tell the user.
  bool notice_is_failure = false;
  std::uint64_t notices = 0;  ///< Goes up with each.
};

/// Copies a source's pairs to recordings and to the flight recorder's ring. For any thread; no call
/// but `finish` and the destructor blocks.
class Recorder final : public PairTap {
 public:
  struct Hooks {
    /// Adds the options and the calibration, whenever the source starts.
    std::function<void(RecordingSetup&)> complete_setup;
    /// Adds what the source knows, on its thread.
    std::function<void(const FramePair&, PairNote&)> complete_note;
  };

  Recorder(RecorderOptions options, Hooks hooks);
  ~Recorder() override;

  /// Starts a recording under a new name, or stops the current one.
  void toggle();
  void start(const std::filesystem::path& path, IfExists if_exists);
  /// Saves what the flight recorder holds, under a new name.
  void save_recent();
  /// As the current recording, which `toggle` or `finish` ends.
  void start_with_recent(const std::filesystem::path& path, IfExists if_exists);
  /// For a setting that has changed while running: later pairs carry it. Empty takes it away.
  void set_option(const std::string& long_name, const std::string& value);
  [[nodiscard]] RecorderStatus status();

  /// Stops, and says whether every file is complete.
  bool wind_up();
  /// Stops, and waits for every file. Throws if any has failed.
  void finish();

  void on_start(const SourceInfo& info) override;
  void on_pair(const FramePair& pair) override;
  void on_fault(const std::string& problem) override;

 private:
  using Pair = std::shared_ptr<const HeldPair>;

  Pair hold(const FramePair& pair, std::shared_ptr<const RecordingSetup> setup);
  // These need the lock.
  void begin(const std::filesystem::path& path, IfExists if_exists, std::deque<Pair> backlog = {});
  void end();
  void keep(Pair pair, std::vector<Pair>& evicted);
  void save(std::string_view prefix, std::deque<Pair> pairs);
  void collect_finished();
  void set_notice(std::string notice, bool failure = false);

  const RecorderOptions options_;
  const Hooks hooks_;
  const Duration to_wall_clock_;

  std::mutex spares_mutex_;
  std::vector<std::unique_ptr<HeldPair>> spares_;

  std::mutex mutex_;
  std::shared_ptr<const RecordingSetup> setup_;
  std::map<std::string, std::string> changed_options_;
  std::deque<Pair> ring_;
  std::size_t ring_bytes_ = 0;
  std::size_t new_since_fault_ = 0;
  bool warned_of_memory_ = false;
  std::vector<std::shared_ptr<RecordingJob>> jobs_;
  std::shared_ptr<RecordingJob> recording_;  ///< The current one, or the last.
  std::weak_ptr<RecordingJob> saving_;
  RecorderStatus status_;
  std::string first_failure_;
};

}  // namespace stereoscope
