#include <algorithm>
#include <deque>
#include <future>
#include <set>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "io/frames/picture_writer.hpp"
#include "os/files.hpp"
#include "os/new_file.hpp"
#include "os/thread.hpp"
#include "sink/input_guard.hpp"
#include "sink/pair_sink.hpp"

namespace stereoscope {
namespace {

std::string_view extension_for(const Options& options) {
  return options.picture_format == PictureFormat::jpeg ? "jpg" : "png";
}

std::filesystem::path file_for(const Options& options, std::size_t eye, std::size_t pair) {
  return options.output / fmt::format("{}_{:06}.{}", eye_name(eye), pair, extension_for(options));
}

bool is_exported(const std::string& name, std::string_view extension) {
  const std::vector<std::string_view> parts = split(name, "_.");
  return parts.size() == 3 && (parts[0] == "left" || parts[0] == "right") && parts[1].size() >= 6 &&
         std::ranges::all_of(parts[1], is_digit) && parts[2] == extension;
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
    if (is_exported(entry.path().filename(), extension_for(options))) earlier.insert(entry.path());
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

constexpr std::string_view times_header =
    "index,time_ns,left_id,left_time_ns,right_id,right_time_ns\n";

std::filesystem::path times_path(const Options& options) { return options.output / "times.csv"; }

bool may_replace_times(const Options& options) {
  std::error_code absent;
  return options.overwrite && std::filesystem::is_regular_file(times_path(options), absent) &&
         InputFile(times_path(options)).read_some(0, times_header.size()) == times_header;
}

/// For a source without times, whose pictures an earlier export's file would misdescribe.
void remove_earlier_times(const Options& options) {
  std::error_code failure;
  if (may_replace_times(options) && !std::filesystem::remove(times_path(options), failure)) {
    throw Error(
        {ErrorKind::output},
        "cannot remove {}, which has another source's times: {}. Export to an empty folder.",
        times_path(options).string(), failure.message());
  }
}

void append_times(NewFile& file, const StereoPair& pair) {
  std::string row =
      fmt::format("{},{}", pair.index, pair.time_ns ? std::to_string(*pair.time_ns) : "");
  for (const EyeImage& eye : {pair.left, pair.right})
    row += eye.size.width > 0 ? fmt::format(",{},{}", eye.id, eye.time_ns) : ",,";
  // Published with the first row, so that an export that is cut short has its times too.
  const std::filesystem::path wanted = file.path();
  file.write_whole(row + '\n');
  if (file.path() != wanted)
    log::warn("{} is already there, so the times go to {}", wanted.string(), file.path().string());
}

/// Compresses on several threads, holding a bounded number of images.
class PngSink final : public PairSink {
 public:
  explicit PngSink(const SinkSetup& setup)
      : options_(setup.options), earlier_(prepare_folder(options_)) {
    if (setup.from_cameras || setup.source.timed) {
      // Replaces an earlier export's file, and takes another name if a file of the user's has this.
      times_.emplace(times_path(options_),
                     may_replace_times(options_) ? IfExists::replace : IfExists::number);
      times_->append({&times_header, 1});
    } else {
      remove_earlier_times(options_);
    }
  }

  void add(const StereoPair& pair) override {
    if (times_) append_times(*times_, pair);
    for (std::size_t eye = 0; eye < pair.eyes(); ++eye) {
      wait_until_at_most(
          std::clamp<std::size_t>(std::thread::hardware_concurrency(), 2, most_pairs_in_a_sink) -
          1);
      const std::filesystem::path file = file_for(options_, eye, pair.index);
      earlier_.erase(file);
      writing_.push_back(
          start_task([file, pair, eye, format = options_.picture_format, grey = options_.grey] {
            write_file(file, encode_picture(view_of(pair.eye(eye)), format, {grey}));
          }));
    }
  }

  void finish() override {
    wait_until_at_most(0);
    if (times_) times_->check_not_deleted();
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
  std::optional<NewFile> times_;  ///< times.csv, with a row for each pair.
  std::deque<std::future<void>> writing_;
};

}  // namespace

std::unique_ptr<PairSink> open_png_sink(const SinkSetup& setup) {
  if (setup.options.picture_format == PictureFormat::jpeg && setup.options.depth != 8)
    throw UsageError("a JPEG has 8 bits a channel. Leave out --depth or --picture-format");
  if (setup.options.view.presentation != Presentation{})
    log::warn(
        "each eye gets a picture of its own, so the stereo options have no effect. They do on -o "
        "FILE.mp4 and -o FILE.png.");
  return std::make_unique<PngSink>(setup);
}

}  // namespace stereoscope
