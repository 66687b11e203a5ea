#include <nlohmann/json.hpp>

#include "apps/cli/check_files.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/findings_output.hpp"
#include "apps/cli/results.hpp"
#include "base/log.hpp"
#include "capture/capture_core.hpp"
#include "io/frames/frame_file.hpp"
#include "os/interrupt.hpp"
#include "rig/calibrate/board_check.hpp"
#include "rig/calibrate/board_search.hpp"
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
  if (const std::optional<health::BoardMeasure>& board = report.board) {
    const std::optional<double>& scale = board->scale_error_percent;
    json["board"] = {{"pairs", board->pairs},
                     {"points", board->points},
                     {"row_error_px", rounded(board->row_error_px, 4)},
                     {"scale_error_percent", scale ? Json(rounded(*scale, 3)) : Json()}};
  }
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
  text += rows
              ? fmt::format("{}, from {} matched points{}; up to {} px is good\n", to_string(*rows),
                            rows->points, rows->columns ? ", in columns for this vertical rig" : "",
                            health::most_vertical_error_px)
              : fmt::format("cannot tell: {}\n", report.why_no_alignment);
  if (const std::optional<health::BoardMeasure>& board = report.board) {
    text += fmt::format("board: row error {:.3f} px, from {} points in {} pairs\n",
                        board->row_error_px, board->points, board->pairs);
    if (board->scale_error_percent)
      text += fmt::format("board: scale error {:+.2f}%\n", *board->scale_error_percent);
  }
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

/// A source's first seconds, or as many pairs as --frames asks for.
class SourceCheck {
 public:
  explicit SourceCheck(CaptureCore& capture)
      : capture_(capture), options_(capture.input().options()), source_(capture.source()) {
    delivery_.live = source_.cameras() != nullptr;
    begin();
  }

  Report run(const std::stop_token& stop) {
    while (!seen_enough()) {
      const std::optional<FramePair> pair =
          capture_.wait(delivery_.live ? Clock::now() + patience : TimePoint::max(), stop);
      if (stop.stop_requested()) throw Error("interrupted before the check was done.");
      if (capture_.shape_changes() != shape_) {
        if (check_->pairs() > 0) return report_of_first_part();
        begin();  // A camera that pads its rows says so only with its first frame.
      }
      if (pair) {
        add(*pair);
      } else if (check_->pairs() == 0) {
        return report_of_silence();
      } else if (capture_.finished()) {
        break;
      } else {
        throw Error("the pairs stopped after {} of them. Check the cameras and their trigger.",
                    check_->pairs());
      }
    }
    return report();
  }

 private:
  void begin() {
    shape_ = capture_.shape_changes();
    health::RigSetup setup{source_.info(), options_.orientation};
    std::optional<SizeMisfit> misfit;
    try {
      setup.calibration = capture_.input().calibration();
    } catch (const SizeMisfitError& failure) {
      misfit = failure.misfit;
    }
    if (!options_.board.empty() && !misfit) begin_board(setup);
    check_.emplace(std::move(setup), format_source(source_), misfit);
  }

  void begin_board(const health::RigSetup& setup) {
    board_ = parse_board(options_.board);
    if (!setup.calibration || setup.source.eyes.size() < max_eyes) {
      throw UsageError({.option = "board"},
                       "check --board judges the calibration of a pair. Give both eyes and "
                       "--calib, or make one with `stereoscope calibrate`");
    }
    calibration_ = setup.calibration;
    search_.emplace(board_, options_.orientation);
  }

  void judge_board(Report& report) {
    check_on_board(board_, search_->views(), *calibration_, report);
    if (report.board) return;
    if (const std::optional<health::Finding> other = search_->other_board())
      *std::ranges::find(report.findings, health::Code::board_not_found, &health::Finding::code) =
          *other;
  }

  void add(const FramePair& pair) {
    if (check_->pairs() == 0) {
      log::debug("checking from the first pair on");
      first_arrival_ = pair.arrival;
      // One camera starts before the other, and their clocks take some frames to settle.
      if (delivery_.live) drops_at_start_ = source_.counters().drops;
    }
    check_->add(pair);
    // A camera must not wait for the search.
    if (search_ && (!delivery_.live || search_->is_idle())) search_->add(pair);
    delivery_.skews_ms.push_back(to_milliseconds(pair.skew));
    last_arrival_ = pair.arrival;
    last_index_ = pair.index;
  }

  [[nodiscard]] bool seen_enough() const {
    return options_.frames == 0 && (delivery_.live ? last_arrival_ - first_arrival_ >= camera_time
                                                   : check_->pairs() >= stored_pairs);
  }

  Report report_of_first_part() {
    if (capture_.input().replay() == nullptr)
      throw Error("the frames changed their format during the check. Run it again.");
    Report first_part = report();
    first_part.notes.push_back(
        fmt::format("The recording changes its calibration or format at pair {0}. Give --start "
                    "{0} to check the rest.",
                    last_index_ + 1));
    return first_part;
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
    if (search_) judge_board(result);
    if (delivery_.live && result.stereo && source_.counters().paired_by == "arrival") {
      result.notes.emplace_back(
          "The frames were paired by their arrival times, so a steady delay between the cameras "
          "cannot be measured.");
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

  CaptureCore& capture_;
  const Options& options_;
  FrameSource& source_;
  std::size_t shape_ = 0;
  std::optional<health::RigCheck> check_;
  Board board_;  ///< This and the next two are for --board.
  std::optional<Calibration> calibration_;
  std::optional<BoardSearch> search_;
  health::Delivery delivery_;
  std::map<std::string, std::uint64_t> drops_at_start_;
  TimePoint first_arrival_;
  TimePoint last_arrival_;
  std::size_t last_index_ = 0;
};

/// The caller closes `capture`, which may take long. It stays empty if the frames cannot be read.
Report check_source(const Options& options, std::optional<StereoCapture>& capture,
                    const LogCallback& log_to, const std::stop_token& stop) {
  try {
    capture.emplace(options, CaptureSetup{.destination = Destination::none, .log = log_to});
  } catch (const Error& refusal) {
    Report report{.why_no_alignment = "the frames cannot be read",
                  .findings = explain_refusal(options, refusal)};
    if (report.findings.empty()) throw;
    log::write(log::Level::warning, refusal.what());
    return report;
  }
  return SourceCheck(capture->core()).run(stop);
}

}  // namespace

Json check_result(const Options& options, const LogCallback& log_to, const std::stop_token& stop) {
  std::optional<StereoCapture> capture;
  return to_json(check_source(options, capture, log_to, stop));
}

int run_check(const Options& options, const std::stop_token& stop) {
  std::optional<StereoCapture> capture;
  const int status = publish(check_source(options, capture, {}, stop), options);
  if (capture) start_exit_timeout();
  return status;
}

}  // namespace stereoscope
