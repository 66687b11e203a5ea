#include <algorithm>
#include <deque>
#include <future>
#include <set>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "io/frames/png_writer.hpp"
#include "os/thread.hpp"
#include "sink/input_guard.hpp"
#include "sink/pair_sink.hpp"
#include "sink/times_csv.hpp"

namespace stereoscope {
namespace {

std::filesystem::path file_for(const Options& options, std::size_t eye, std::size_t pair) {
  return options.output / fmt::format("{}_{:06}.png", eye_name(eye), pair);
}

bool is_exported(const std::string& name) {
  const std::vector<std::string_view> parts = split(name, "_.");
  return parts.size() == 3 && (parts[0] == "left" || parts[0] == "right") && parts[1].size() >= 6 &&
         std::ranges::all_of(parts[1], is_digit) && parts[2] == "png";
}

/// Gives the pictures that an earlier export left there.
std::set<std::filesystem::path> prepare_folder(const Options& options) {
  std::error_code failure;
  std::filesystem::create_directories(options.output, failure);
  if (failure)
    throw Error({ErrorKind::output}, "cannot make the folder {}: {}. Give another with -o.",
                options.output.string(), failure.message());
  std::set<std::filesystem::path> earlier;
  for (const auto& entry : std::filesystem::directory_iterator(options.output)) {
    if (is_exported(entry.path().filename())) earlier.insert(entry.path());
  }
  if (earlier.empty()) return earlier;
  refuse_if_input(options, std::vector(earlier.begin(), earlier.end()));
  if (!options.overwrite) {
    throw Error({ErrorKind::output, "overwrite"},
                "{} is already there. Give another folder with -o, or add --overwrite.",
                earlier.begin()->string());
  }
  return earlier;
}

/// Compresses on several threads, holding a bounded number of images.
class PngSink final : public PairSink {
 public:
  explicit PngSink(const SinkSetup& setup)
      : options_(setup.options), earlier_(prepare_folder(options_)) {
    if (setup.from_cameras || setup.source.timed) {
      times_.emplace(options_);
    } else {
      TimesCsv::remove_earlier(options_);
    }
  }

  void add(const StereoPair& pair) override {
    if (times_) times_->add(pair);
    for (std::size_t eye = 0; eye < pair.eyes(); ++eye) {
      wait_until_at_most(
          std::clamp<std::size_t>(std::thread::hardware_concurrency(), 2, most_pairs_in_a_sink) -
          1);
      const std::filesystem::path file = file_for(options_, eye, pair.index);
      earlier_.erase(file);
      writing_.push_back(
          start_task([file, pair, eye] { write_png(file, view_of(pair.eye(eye))); }));
    }
  }

  void finish() override {
    wait_until_at_most(0);
    if (times_) times_->finish();
    if (!earlier_.empty()) {
      log::warn(
          "{} pictures of an earlier export are still there, from {} on. Delete them, or export to "
          "an empty folder.",
          earlier_.size(), earlier_.begin()->string());
    }
  }

 private:
  void wait_until_at_most(std::size_t count) {
    for (; writing_.size() > count; writing_.pop_front()) writing_.front().get();
  }

  const Options& options_;
  std::set<std::filesystem::path> earlier_;
  std::optional<TimesCsv> times_;
  std::deque<std::future<void>> writing_;
};

}  // namespace

std::unique_ptr<PairSink> open_png_sink(const SinkSetup& setup) {
  if (setup.options.view.presentation != Presentation{})
    log::warn(
        "each eye gets a PNG of its own, so the stereo options have no effect. They do on -o "
        "FILE.mp4.");
  return std::make_unique<PngSink>(setup);
}

}  // namespace stereoscope
