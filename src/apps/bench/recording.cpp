#include <algorithm>
#include <cstring>
#include <random>

#include "apps/bench/measuring.hpp"
#include "apps/bench/suites.hpp"
#include "base/error.hpp"
#include "os/system.hpp"
#include "sink/recorder.hpp"
#include "source/player.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope::bench {
namespace {

namespace fs = std::filesystem;

constexpr double megabyte = 1e6;
constexpr double long_file_bytes = 5e9;

/// A file in the current folder, whose disk is the one measured. It is removed again.
class Scratch : Immovable {
 public:
  Scratch() : path_(fmt::format("stereoscope-bench-{:08x}.mcap", std::random_device()())) {}
  ~Scratch() override {
    std::error_code ignored;
    fs::remove(path_, ignored);
  }
  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class WorkloadReader final : public PairReader {
 public:
  explicit WorkloadReader(const Workload& workload) : workload_(workload) {
    info_ = workload.info();
  }

 private:
  void fill(std::size_t index, std::uint8_t* buffer) override {
    std::ranges::copy(workload_.bytes(index), buffer);
  }

  const Workload& workload_;
};

/// From the first pair offered until the last is on the disk.
Duration record(const Workload& workload, const fs::path& path, std::size_t count,
                mcap::Compression compression = mcap::Compression::none) {
  FramePool pool(workload.pair_bytes(), Workload::inputs);
  std::vector<FramePair> pairs = workload.load(pool);
  Recorder recorder({.compression = compression, .source_can_wait = true}, {});
  recorder.on_start(workload.info());
  return time([&] {
    recorder.start(path, IfExists::refuse);
    for (std::size_t index = 0; index < count; ++index) {
      FramePair& pair = pairs[index % pairs.size()];
      pair.arrival = Clock::now();
      recorder.on_pair(pair);
    }
    recorder.finish();
  });
}

Duration write_plainly(const Workload& workload, const fs::path& path, std::size_t count) {
  return time([&] {
    NewFile file(path, IfExists::refuse);
    for (std::size_t index = 0; index < count; ++index) {
      const std::vector<std::uint8_t>& bytes = workload.bytes(index % Workload::inputs);
      file.append(
          std::array{std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size())});
    }
    file.sync();
  });
}

void check_pair(const Workload& workload, std::size_t index, const FramePair& pair) {
  for (std::size_t eye = 0; eye < max_eyes; ++eye) {
    if (std::memcmp(pair.eyes.at(eye).view().data,
                    &workload.bytes(index % Workload::inputs).at(workload.eye_offset(eye)),
                    workload.format().frame_bytes()) != 0)
      throw Error("pair {} came back changed. Check the disk, and please report this.", index);
  }
}

/// Each round's two writes follow each other, in alternating order, so that drift hits both.
Row measure_writing(const Workload& workload, std::size_t count, mcap::Compression compression) {
  const int rounds = compression == mcap::Compression::none ? 6 : 2;
  const auto bytes = static_cast<double>(count * workload.pair_bytes());
  std::array<Samples, 2> times;
  double file_bytes = 0;
  for (int turn = 0; turn < 2 * rounds; ++turn) {
    const Scratch file;
    if ((turn + turn / 2) % 2 == 0) {
      times[0].add(write_plainly(workload, file.path(), count));
      continue;
    }
    times[1].add(record(workload, file.path(), count, compression));
    file_bytes = static_cast<double>(fs::file_size(file.path()));
    FramePool pool(workload.pair_bytes(), 1);
    check_pair(workload, count - 1,
               open_recording(file.path().string(), {})->read(count - 1, pool.acquire()));
  }
  const double plain = times[0].percentile(0.5);
  const double ours = times[1].percentile(0.5);
  return {fmt::format("write/{}", name_of(compression)),
          workload.format().size,
          {{"plain_mb_s", 1000 * bytes / megabyte / plain},
           {"record_mb_s", 1000 * bytes / megabyte / ours},
           {"share_of_plain", plain / ours},
           {"size_share", file_bytes / bytes}}};
}

/// Passes every other run of pairs on to a recorder.
class AlternatingTap final : public PairTap {
 public:
  static constexpr std::size_t run_length = 12;

  explicit AlternatingTap(Recorder& recorder) : recorder_(recorder) {}
  void on_start(const SourceInfo& info) override { recorder_.on_start(info); }
  void on_pair(const FramePair& pair) override {
    if (seen_++ / run_length % 2 == 1) recorder_.on_pair(pair);
  }
  void on_fault(const std::string& /*problem*/) override {}

 private:
  Recorder& recorder_;
  std::size_t seen_ = 0;
};

/// From a pair's arrival in the mailbox to both eyes drawn, with a recording running and without.
Row measure_display(const Options& options, const Workload& workload) {
  constexpr std::size_t settling_pairs = 3;
  constexpr std::size_t run_length = AlternatingTap::run_length;
  Canvas canvas;
  // A camera's pace, or less where the engine could not keep up.
  Samples alone;
  {
    StereoPipeline trial(workload.setup(), {options.engine});
    for (std::size_t turn = 0; turn < Workload::inputs; ++turn)
      alone.add(canvas.show(trial, workload.load(trial.pool(), 1).front()));
  }
  const double fps = std::min(30.0, 1000 / (2 * alone.percentile(0.5)));
  const auto runs = static_cast<std::size_t>(options.seconds.value_or(20) * fps / 2 / run_length);

  const Scratch file;
  Recorder recorder({.beside_display = true}, {});
  recorder.start(file.path(), IfExists::refuse);
  AlternatingTap tap(recorder);
  WorkloadReader reader(workload);
  const PlayOptions play{fps, true, 2 * run_length * std::max<std::size_t>(runs, 1)};
  const StereoCapture capture = capture_of(std::make_unique<Player>(reader, play), options.engine);
  CaptureCore& core = capture.core();
  StereoPipeline& pipeline = core.pipeline();
  core.source().set_tap(tap);
  std::array<Samples, 2> times;
  while (const std::optional<FramePair> pair = core.wait(TimePoint::max(), {})) {
    const std::size_t number = core.source().counters().delivered - 1;
    const Duration waited = Clock::now() - pair->arrival;
    const Duration latency = waited + canvas.show(pipeline, *pair);
    if (number % run_length >= settling_pairs) times.at(number / run_length % 2).add(latency);
  }
  recorder.finish();
  const RecordingProgress progress = recorder.status().progress;
  const double without = times[0].percentile(0.5);
  const double with = times[1].percentile(0.5);
  return {"live/" + to_string(pipeline.mode()),
          workload.format().size,
          {{"fps", fps},
           {"without_ms", without},
           {"with_ms", with},
           {"added_share", with / without - 1},
           {"without_p99_ms", times[0].percentile(0.99)},
           {"with_p99_ms", times[1].percentile(0.99)},
           {"recorded", static_cast<double>(progress.pairs)},
           {"gaps", static_cast<double>(progress.gaps)}}};
}

/// Opens the file and reads a pair somewhere in it, which must be the one that was written there.
Row measure_seeking(std::string name, const Workload& workload, const fs::path& path) {
  constexpr std::size_t turns = 5;
  FramePool pool(workload.pair_bytes(), 1);
  const BufferLease buffer = pool.acquire();
  Samples times;
  double memory = 0;
  for (std::size_t turn = 0; turn <= turns; ++turn) {
    const double before = heap_megabytes();
    const TimePoint start = Clock::now();
    const std::unique_ptr<Replay> replay = open_recording(path.string(), {});
    const std::size_t index = (replay->info().pairs - 1) * turn / turns;
    const FramePair pair = replay->read(index, buffer);
    if (turn > 0) times.add(Clock::now() - start);  // The first turn fills the cache.
    memory = heap_megabytes() - before;
    check_pair(workload, index, pair);
  }
  return {std::move(name),
          workload.format().size,
          {{"file_mb", static_cast<double>(fs::file_size(path)) / megabyte},
           {"open_seek_ms", times.percentile(0.5)},
           {"slowest_ms", times.percentile(1)},
           {"memory_mb", memory}}};
}

}  // namespace

std::vector<Row> measure_recording(const Options& options, const Workload& workload) {
  const std::size_t long_count =
      options.pairs > 0
          ? std::max<std::size_t>(options.pairs, 2)
          : static_cast<std::size_t>(long_file_bytes / static_cast<double>(workload.pair_bytes())) +
                1;
  const std::size_t short_count = std::max<std::size_t>(long_count / 10, 2);
  const auto wanted = [&](std::string_view name) { return is_wanted(options, name); };
  std::vector<Row> rows;
  if (wanted("live/" + to_string(Machine::probe(true).candidates({options.engine}).front())))
    rows.push_back(measure_display(options, workload));
  for (const mcap::Compression compression : all_values<mcap::Compression>()) {
    if (wanted(fmt::format("write/{}", name_of(compression))))
      rows.push_back(measure_writing(workload, short_count, compression));
  }
  for (const auto& [name, count] : {std::pair<std::string, std::size_t>("seek/short", short_count),
                                    {"seek/long", long_count}}) {
    if (!wanted(name + "/cut")) continue;
    const Scratch file;
    record(workload, file.path(), count);
    if (wanted(name)) rows.push_back(measure_seeking(name, workload, file.path()));
    // As a crash leaves it: with no index, and half of its last pair.
    fs::resize_file(file.path(), fs::file_size(file.path()) / (2 * count) * (2 * count - 1));
    rows.push_back(measure_seeking(name + "/cut", workload, file.path()));
  }
  return rows;
}

}  // namespace stereoscope::bench
