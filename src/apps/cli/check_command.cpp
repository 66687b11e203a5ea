#include <condition_variable>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "apps/cli/check_files.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/every_pair.hpp"
#include "apps/cli/findings_output.hpp"
#include "base/log.hpp"
#include "capture/input.hpp"
#include "io/frames/frame_file.hpp"
#include "os/interrupt.hpp"
#include "os/thread.hpp"
#include "rig/health/rig_check.hpp"
#include "source/replay/replay.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;
using health::Report;
using health::Verdict;

constexpr std::size_t stored_pairs = 90;
constexpr Duration camera_time = 3s;
constexpr Duration patience = 10s;

Json to_json(const Report& report) {
  const std::optional<health::Alignment>& rows = report.alignment;
  Json json{{"verdict", name_of(report.verdict())},
            {"vertical_error_px", rows ? Json(rounded(rows->error_px, 3)) : Json()},
            {"unmeasured", Json()},
            {"findings", describe_findings(report.findings)},
            {"alignment", Json()},
            {"pairs", report.pairs},
            {"notes", report.notes}};
  if (rows) {
    json["alignment"] = {{"offset_px", rounded(rows->offset_px, 3)},
                         {"roll_deg", rounded(rows->roll_deg, 4)},
                         {"scale_percent", rounded(rows->scale_percent, 4)},
                         {"points", rows->points},
                         {"along", rows->columns ? "columns" : "rows"}};
  } else {
    json["unmeasured"] = {
        {"reason", report.why_no_alignment},
        {"remedy", report.how_to_measure.empty() ? Json() : Json(report.how_to_measure)}};
  }
  return json;
}

std::string to_prose(const Report& report) {
  const std::optional<health::Alignment>& rows = report.alignment;
  std::string text = fmt::format("pairs: {}\nvertical error: ", report.pairs);
  text += rows ? fmt::format("{}, from {} matched points{}\n", to_string(*rows), rows->points,
                             rows->columns ? ", in columns for this vertical rig" : "")
               : fmt::format("cannot tell: {}\n", report.why_no_alignment);
  for (const std::string& note : report.notes) text += fmt::format("note: {}\n", note);
  if (report.verdict() == Verdict::inconclusive) {
    return text +
           fmt::format("\ninconclusive\n  The vertical error was not measured: {}.\n  Fix: {}\n",
                       report.why_no_alignment, report.how_to_measure);
  }
  return text + (report.findings.empty() ? "\nno findings\n" : findings_text(report.findings));
}

/// Gives the exit status.
int publish(const Report& report, const Options& options) {
  print(options.json ? to_text(to_json(report)) : to_prose(report));
  if (report.verdict() == Verdict::passed) return 0;
  const int status = report.verdict() == Verdict::findings ? exit_findings : exit_inconclusive;
  set_timeout_exit_status(status);
  return status;
}

health::FormatSource format_source(FrameSource& source) {
  if (source.cameras() != nullptr) return health::FormatSource::camera;
  return source.info().eyes.front().container == headerless_container
             ? health::FormatSource::options
             : health::FormatSource::header;
}

/// Requests a stop at a time that can be put off.
class Alarm {
 public:
  Alarm(const std::stop_source& bell, Duration wait)
      : due_(Clock::now() + wait),
        thread_(start_thread([this, bell](const std::stop_token& cancel) {
          std::unique_lock lock(mutex_);
          while (!cancel.stop_requested() && Clock::now() < due_) {
            const TimePoint due = due_;
            never_.wait_until(lock, cancel, due, [] { return false; });
          }
          bell.request_stop();
        })) {}

  void put_off(Duration wait) {
    const std::scoped_lock lock(mutex_);
    due_ = Clock::now() + wait;
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any never_;
  TimePoint due_;
  std::jthread thread_;
};

/// A source's first seconds, or as many pairs as --frames asks for.
class Watch {
 public:
  explicit Watch(const Input& input)
      : options_(input.options()), source_(input.source()), replaying_(input.replay() != nullptr) {
    health::RigSetup setup{source_.info(), options_.orientation};
    std::optional<SizeMisfit> misfit;
    try {
      setup.calibration = input.calibration();
    } catch (const SizeMisfitError& failure) {
      misfit = failure.misfit;
    }
    check_.emplace(std::move(setup), format_source(source_), misfit);
    delivery_.live = source_.cameras() != nullptr;
  }

  /// Gives the exit status. Nothing if the first frame had another shape than was announced.
  std::optional<int> run(const std::stop_token& interrupt) {
    const std::stop_callback pass_on(interrupt, [this] { enough_.request_stop(); });
    if (delivery_.live) silence_.emplace(enough_, patience);
    const SourceInfo info = source_.info();
    FramePool pool(info.buffer_bytes, info.buffers);
    int status = 0;
    const auto conclude = [&] {
      if (interrupt.stop_requested()) throw Error("interrupted before the check was done.");
      if (delivery_.live && check_->pairs() > 0 && Clock::now() - last_arrival_ >= patience) {
        throw Error("the pairs stopped after {} of them. Check the cameras and their trigger.",
                    check_->pairs());
      }
      status = publish(check_->pairs() > 0 ? report() : report_of_silence(), options_);
    };
    if (!for_every_pair(
            source_, pool, enough_.get_token(), [this](const FramePair& pair) { add(pair); },
            conclude)) {
      if (check_->pairs() == 0) return std::nullopt;
      if (!replaying_)
        throw Error("the frames changed their format during the check. Run it again.");
      Report first_part = report();
      first_part.notes.push_back(
          fmt::format("The recording changes its calibration or format at pair {0}. Give --start "
                      "{0} to check the rest.",
                      last_index_ + 1));
      return publish(first_part, options_);
    }
    return status;
  }

 private:
  void add(const FramePair& pair) {
    if (check_->pairs() == 0) {
      log::debug("checking from the first pair on");
      first_arrival_ = pair.arrival;
      // One camera starts before the other, and their clocks take some frames to settle.
      if (delivery_.live) drops_at_start_ = source_.counters().drops;
    }
    check_->add(pair);
    delivery_.skews_ms.push_back(to_milliseconds(pair.skew));
    last_arrival_ = pair.arrival;
    last_index_ = pair.index;
    if (silence_) silence_->put_off(patience);
    const bool seen_enough = delivery_.live ? last_arrival_ - first_arrival_ >= camera_time
                                            : check_->pairs() >= stored_pairs;
    if (options_.frames == 0 && seen_enough) enough_.request_stop();
  }

  Report report() {
    delivery_.drops = source_.counters().drops;
    for (const auto& [cause, count] : drops_at_start_) delivery_.drops[cause] -= count;
    if (const std::optional<double> fps = source_.info().fps) delivery_.period_ms = 1000 / *fps;
    if (delivery_.live && check_->pairs() > 1) {
      delivery_.period_ms = to_milliseconds(last_arrival_ - first_arrival_) /
                            static_cast<double>(check_->pairs() - 1);
    }
    if (!delivery_.live && !is_recording(options_.sources.front()))
      add_marks(delivery_, marks_of_files(options_));
    Report result = check_->conclude(delivery_);
    if (delivery_.live && result.stereo && source_.counters().paired_by == "arrival") {
      result.notes.emplace_back(
          "The frames were paired by their arrival, so the skew leaves out any steady difference "
          "in delivery.");
    }
    return result;
  }

  /// Frames that come and never pair, or never come whole, are findings; silence is a failure.
  Report report_of_silence() {
    const Warnings warnings = source_.warnings(Clock::now());
    const Warning& warning = warnings[warnings[1].at_fault ? 1 : 0];
    delivery_.drops = source_.counters().drops;
    const bool unpaired = std::exchange(delivery_.drops["unpaired"], 0) > 0;
    Report result{.why_no_alignment = "no pair arrived",
                  .findings = judge_delivery(delivery_, false)};
    if (result.findings.empty() && unpaired && !warning.at_fault) {
      result.findings.push_back({health::Code::skew,
                                 "Frames come from both cameras, and " + warning.detail,
                                 "Wire one trigger to both cameras and give --trigger line."});
    }
    if (result.findings.empty()) {
      throw Error("no pair arrived in {} s ({}). Check the cameras and their trigger.",
                  patience / 1s, warning.detail);
    }
    return result;
  }

  const Options& options_;
  FrameSource& source_;
  bool replaying_;
  std::optional<health::RigCheck> check_;
  health::Delivery delivery_;
  std::map<std::string, std::uint64_t> drops_at_start_;
  TimePoint first_arrival_;
  TimePoint last_arrival_;
  std::size_t last_index_ = 0;
  std::stop_source enough_;
  std::optional<Alarm> silence_;
};

}  // namespace

int run_check(const Options& options, const std::stop_token& stop) {
  std::optional<Input> input;
  try {
    input.emplace(options);
  } catch (const Error& refusal) {
    const Report report{.why_no_alignment = "the frames cannot be read",
                        .findings = explain_refusal(options, refusal)};
    if (report.findings.empty()) throw;
    log::write(log::Level::warning, refusal.what());
    return publish(report, options);
  }
  // A camera that pads its rows says so only with its first frame.
  for (;;) {
    if (const std::optional<int> status = Watch(*input).run(stop)) return *status;
  }
}

}  // namespace stereoscope
