#include "sink/pair_folder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/thread.hpp"
#include "sink/input_guard.hpp"

namespace stereoscope {
namespace {

std::set<std::filesystem::path> numbered_files(const std::filesystem::path& folder,
                                               const std::vector<NumberedFile>& kinds) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    const std::vector<std::string_view> parts = split(name, "_.");
    if (parts.size() != 3 || parts[1].size() < 6 || !std::ranges::all_of(parts[1], is_digit))
      continue;
    for (const auto& [stem, extension] : kinds) {
      if (parts[0] == stem && parts[2] == extension) files.insert(entry.path());
    }
  }
  return files;
}

/// Gives the files that an earlier run left there.
std::set<std::filesystem::path> prepare_folder(const Options& options,
                                               const std::vector<NumberedFile>& kinds) {
  std::error_code failure;
  std::filesystem::create_directories(options.output, failure);
  if (failure)
    throw Error({ErrorKind::output}, "cannot make the folder {}: {}. Give another with -o.",
                options.output.string(), failure.message());
  std::set<std::filesystem::path> earlier = numbered_files(options.output, kinds);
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

}  // namespace

PairFolder::PairFolder(const SinkSetup& setup, const std::vector<NumberedFile>& kinds)
    : options_(setup.options),
      exports_(kinds.front().stem == "left"),
      earlier_(prepare_folder(options_, kinds)) {
  // An export's times stay with its pictures, which may be this run's source.
  const bool beside_an_export =
      !exports_ && !numbered_files(options_.output, {{"left", "png"}, {"left", "jpg"}}).empty();
  if (setup.from_cameras || setup.source.timed) {
    // Replaces an earlier run's file, and takes another name if a file of the user's has this.
    const bool replace = !beside_an_export && may_replace_times(options_);
    times_.emplace(times_path(options_), replace ? IfExists::replace : IfExists::number);
    times_->append({&times_header, 1});
  } else if (!beside_an_export) {
    remove_earlier_times(options_);
  }
}

void PairFolder::add_times(const StereoPair& pair) {
  if (times_) append_times(*times_, pair);
}

void PairFolder::write(NumberedFile kind, std::uint64_t index,
                       std::function<std::string()> encode) {
  wait_until_at_most(
      std::clamp<std::size_t>(std::thread::hardware_concurrency(), 2, most_pairs_in_a_sink) - 1);
  const std::filesystem::path file =
      options_.output / fmt::format("{}_{:06}.{}", kind.stem, index, kind.extension);
  earlier_.erase(file);
  writing_.push_back(
      start_task([file, content = std::move(encode)] { write_file(file, content()); }));
}

void PairFolder::finish() {
  wait_until_at_most(0);
  if (times_) times_->check_not_deleted();
  if (earlier_.empty()) return;
  log::warn("{} {} are still there, from {} on. Delete them, or write to an empty folder.",
            earlier_.size(), exports_ ? "pictures of an earlier export" : "files of an earlier run",
            earlier_.begin()->string());
}

void PairFolder::wait_until_at_most(std::size_t count) {
  for (; writing_.size() > count; writing_.pop_front()) writing_.front().get();
}

}  // namespace stereoscope
