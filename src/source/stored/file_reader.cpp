#include "source/stored/file_reader.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/damage.hpp"
#include "io/frames/file_list.hpp"
#include "io/frames/format_choice.hpp"
#include "io/frames/interleaved_format.hpp"
#include "io/frames/sequence.hpp"
#include "os/files.hpp"
#include "source/stored/data_set.hpp"
#include "source/stored/frame_matching.hpp"
#include "source/stored/stills.hpp"
#include "source/stored/stream_positions.hpp"

namespace stereoscope {
namespace {

Size both_eyes(Size eye) { return {2 * std::min(eye.width, max_side), eye.height}; }

FrameLabels file_labels(const Sequence& sequence, Duration origin) {
  return {sequence.name(), sequence.count(), sequence.frame_names(),
          to_seconds(sequence.times(), origin)};
}

void warn_if_both_eyes(const Sequence& sequence) {
  const std::vector<std::string> names = names_of(sequence.files());
  const auto mention = [&](std::string_view side) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return contains(to_lower(name), side); });
  };
  if (names.size() > 1 && mention("left") && mention("right")) {
    log::warn(
        "{} seems to hold both eyes, and is shown as one. Give two quoted globs, as '*left*' "
        "'*right*'.",
        sequence.name());
  }
}

/// Empty, with a warning, if the list does not suit the frames.
std::vector<ListedTime> listed_times(const DataSet& data_set, std::size_t eye,
                                     const Sequence& sequence) {
  constexpr std::size_t max_list_bytes = std::size_t{64} << 20;
  try {
    const InputFile file(data_set.times.at(eye));
    if (file.size() > max_list_bytes)
      throw DamageError("it passes the limit of {} MiB", max_list_bytes >> 20);
    return parse_time_list(data_set.time_list, file.read_some(0, max_list_bytes),
                           sequence.frame_names(), eye);
  } catch (const Error& misfit) {
    log::warn("{} is not used for {}: {}", data_set.times.at(eye).string(), sequence.name(),
              misfit.what());
    return {};
  }
}

/// A pair is one stored frame, which may hold both eyes, or two, from one sequence or two.
class FileReader final : public FrameFiles {
 public:
  FileReader(const std::vector<std::string>& sources, const FileOptions& options,
             std::shared_ptr<const DataSet> data_set = nullptr)
      : options_(options),
        left_(sources.front(), options.raw,
              {options.split == Split::columns, sources.size() == 1 && options.right_pattern,
               sources.size() == 1 && !options.split}) {
    StatedLayout layout;
    if (sources.size() == 1) layout = choose_layout(options.split, left_.layout(), left_.name());
    options_.split = layout.split;
    right_first_ = layout.right_first;
    if (sources.size() > 1 || layout.two_tracks) {
      RawOptions raw = options.raw;
      if (options.right_pattern) raw.pattern = options.right_pattern;
      right_.emplace(sources.back(), raw, SharedFrames{.track = layout.two_tracks ? 1U : 0U});
    } else if (options.right_pattern) {
      check_right_pattern();
    }
    frames_in_pair_ = right_ || layout.split == Split::alternate ? 2 : 1;
    info_.data_set = std::move(data_set);
    if (info_.data_set) take_listed_times(*info_.data_set);
    pair_frames();
    find_rate();
    next_formats_ = first_formats();
    adopt_shape();
  }

  void adopt_shape() override {
    formats_ = next_formats_;
    const SourceInfo shaped = shape_for(formats_);
    info_.eyes = shaped.eyes;
    info_.buffer_bytes = shaped.buffer_bytes;
  }

  [[nodiscard]] std::filesystem::path path_of(std::size_t index, std::size_t eye) const override {
    return sequence(eye).path_of(frame(index, eye));
  }

  bool are_unrelated_stills() override {
    // Alternate eyes: frames 0 and 1 are one pair, and look alike in any folder.
    const std::size_t step = right_ ? 1 : frames_in_pair_;
    return info_.pairs > 1 && !info_.timed && holds_unrelated_stills(left_, step);
  }

 private:
  using Formats = std::array<RawFormat, max_eyes>;

  Sequence& sequence(std::size_t eye) { return eye > 0 && right_ ? *right_ : left_; }
  [[nodiscard]] const Sequence& sequence(std::size_t eye) const {
    return eye > 0 && right_ ? *right_ : left_;
  }

  [[nodiscard]] std::size_t frame(std::size_t index, std::size_t eye) const {
    return frames_in_pair_ == 1 ? index : matches_.at(index).at(eye);
  }

  void check_right_pattern() const {
    if (!options_.split) {
      throw UsageError(
          {.option = "bayer"},
          "--bayer names two eyes, and there is one. Give a second source or --split.");
    }
    if ((options_.right_pattern == Pattern::rgb) != (left_.format().pattern == Pattern::rgb))
      throw UsageError(
          {.option = "bayer"},
          "both eyes come from one source, so --bayer must be rgb for both or neither");
  }

  void take_listed_times(const DataSet& data_set) {
    for (std::size_t eye = 0; eye < data_set.times.size(); ++eye) {
      listed_.at(eye) = listed_times(data_set, eye, sequence(eye));
      if (!listed_.at(eye).empty())
        sequence(eye).set_times(transformed(listed_.at(eye), &ListedTime::time));
    }
  }

  void pair_frames() {
    if (frames_in_pair_ == 1) {
      if (!options_.split) warn_if_both_eyes(left_);
      info_.pairs = left_.count();
      return;
    }
    const Duration origin = left_.times().empty() ? Duration() : left_.times().front();
    if (right_) {
      match_sequences(file_labels(left_, origin), file_labels(*right_, origin));
    } else if (left_.count() == 1) {
      throw Error({.option = "split"},
                  "{} has one frame, and --split alternate needs two. Try --split side-by-side.",
                  left_.name());
    } else {
      matches_ = match_alternate(file_labels(left_, origin), left_.files());
      if (right_first_) std::ranges::for_each(matches_, std::ranges::reverse);
    }
    if (matches_.empty())
      throw Error("no frame of {} has its partner. Check that all were copied.", left_.name());
    info_.pairs = matches_.size();
    info_.unpaired_frames = left_.count() + (right_ ? right_->count() : 0) - 2 * matches_.size();
  }

  void match_sequences(const FrameLabels& left, const FrameLabels& right) {
    const bool labelled = (!left.names.empty() && !right.names.empty()) ||
                          (!left.seconds.empty() && !right.seconds.empty());
    if (!labelled && left_.files().size() + right_->files().size() > 2) {
      matches_ = match_by_files(left_, *right_);
      return;
    }
    double clock_offset = 0;
    matches_ = match_frames(left, right, &clock_offset);
    clock_offset_ = from_milliseconds(1000 * clock_offset);
  }

  [[nodiscard]] std::optional<Duration> own_time(std::size_t index) const {
    for (std::size_t eye = 0; eye < frames_in_pair_; ++eye) {
      if (!sequence(eye).times().empty()) return sequence(eye).times().at(frame(index, eye));
    }
    return std::nullopt;
  }

  void find_rate() {
    info_.timed = own_time(0).has_value();
    if (!info_.timed) return;
    std::vector<Duration> times;
    for (std::size_t index = 0; index < info_.pairs; ++index) times.push_back(*own_time(index));
    constexpr double slowest_rate = 1.0 / 60;
    const std::optional<double> rate = frame_rate(to_seconds(times, times.front()));
    if (rate > slowest_rate) info_.fps = rate;
  }

  RawFormat format_of(std::size_t index, std::size_t eye) {
    return sequence(eye).format_of(frame(index, eye),
                                   eye > 0 && !right_ ? options_.right_pattern : std::nullopt);
  }

  Formats formats_of(std::size_t index) {
    Formats formats;
    for (std::size_t eye = 0; eye < frames_in_pair_; ++eye) formats.at(eye) = format_of(index, eye);
    return formats;
  }

  Formats first_formats() {
    try {
      return formats_of(0);
    } catch (const Error&) {
      // Playing reports that pair.
      Formats formats{left_.format(), sequence(1).format()};
      if (!right_) formats[1].pattern = options_.right_pattern.value_or(formats[1].pattern);
      return formats;
    }
  }

  /// Throws if such frames cannot be split.
  [[nodiscard]] SourceInfo shape_for(const Formats& formats) const {
    SourceInfo shaped;
    for (std::size_t eye = 0; eye < frames_in_pair_; ++eye) {
      shaped.add_eye(
          {formats.at(eye), 0, std::string(sequence(eye).container()), sequence(eye).levels()});
    }
    if (frames_in_pair_ == 1 && options_.split) {
      shaped.eyes = split_frame(shaped.eyes.front(), *options_.split, right_first_);
      Pattern& right = shaped.eyes[1].format.pattern;
      right = options_.right_pattern.value_or(right);
    }
    return shaped;
  }

  void fill(std::size_t index, std::uint8_t* buffer) override {
    for (std::size_t eye = 0; eye < frames_in_pair_; ++eye) {
      if (format_of(index, eye) != formats_.at(eye)) {
        const Formats formats = formats_of(index);
        const SourceInfo shaped = shape_for(formats);
        log::info("{}: from pair {}, frames are {}", sequence(eye).name(), index,
                  to_string(shaped.eyes.at(eye).format));
        next_formats_ = formats;
        throw ShapeChanged();
      }
      sequence(eye).read(frame(index, eye),
                         buffer + (frames_in_pair_ > 1 ? info_.eyes[eye].offset : 0));
    }
  }

  void label(FramePair& pair) const override {
    for (std::size_t eye = 0; eye < info_.eyes.size(); ++eye) {
      const std::size_t number = frame(pair.index, eye);
      const std::vector<Duration>& times = sequence(eye).times();
      pair.eyes.at(eye).stamp = {number, times.empty() ? Duration() : times.at(number)};
    }
    pair.own_time = own_time(pair.index);
    if (right_ && !left_.times().empty() && !right_->times().empty())
      pair.skew = pair.eyes[1].stamp.device_time - pair.eyes[0].stamp.device_time - clock_offset_;
    for (std::size_t eye = 0; eye < info_.eyes.size(); ++eye) {
      FrameStamp& stamp = pair.eyes.at(eye).stamp;
      if (!listed_.at(eye).empty()) stamp = listed_.at(eye).at(stamp.id).stamp.value_or(stamp);
    }
  }

  FileOptions options_;
  bool right_first_ = false;
  std::size_t frames_in_pair_ = 1;
  Sequence left_;
  std::optional<Sequence> right_;
  std::array<std::vector<ListedTime>, max_eyes> listed_;
  Matches matches_;
  Duration clock_offset_{};
  Formats formats_;  ///< Of the stored frames that `info_` describes.
  Formats next_formats_;
};

}  // namespace

std::unique_ptr<PairReader> open_files(const std::vector<std::string>& sources,
                                       const FileOptions& options) {
  const ErrorScope errors(ErrorKind::input);
  if (sources.size() > 1 && options.split)
    throw UsageError(
        {.option = "split"},
        "--split is for one source that holds both eyes. Leave it out, or give one source.");
  return std::make_unique<FileReader>(sources, options);
}

std::unique_ptr<PairReader> open_data_set(const DataSet& data_set, const FileOptions& options) {
  const ErrorScope errors(ErrorKind::input);
  const auto files = [](std::string_view what, const std::vector<std::filesystem::path>& paths) {
    std::vector<std::string> names = transformed(paths, [](auto& path) { return path.string(); });
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names.empty() ? fmt::format("no {} of its own", what)
                         : fmt::format("{} in {}", what, join(names, " and "));
  };
  log::info("{} folder: frames in {}; {}; {}", data_set.kind, join(data_set.sources, " and "),
            files("times", data_set.times), files("calibration", data_set.calibration));
  for (const std::string& doubt : data_set.doubts) log::warn("{}", doubt);
  return std::make_unique<FileReader>(data_set.sources, options,
                                      std::make_shared<DataSet>(data_set));
}

FileOptions with_pixel_format(FileOptions options, std::string_view name,
                              const std::vector<std::string>& sources) {
  RawOptions& raw = options.raw;
  const std::string file = sources.size() == 1 ? first_file_name(sources.front()) : "";
  const bool named_so = names_interleaved_format(file);
  if (name.empty()) {
    if (!named_so || options.split) return options;
    options.split = Split::columns;
    if (raw.size) raw.size = both_eyes(*raw.size);
    return options;
  }
  std::optional<PixelFormat> format = interleaved_format_named(name);
  if (format) {
    if (sources.size() > 1 || options.split.value_or(Split::columns) != Split::columns) {
      throw UsageError({.option = "split"},
                       "{} has both eyes in alternate columns. Give one source, and no --split",
                       name);
    }
    options.split = Split::columns;
    if (!raw.size && !named_so) raw.size = options_in_name(file).size;
    if (raw.size) raw.size = both_eyes(*raw.size);
  } else {
    format = pixel_format_named(name);
  }
  if (!format) {
    throw UsageError(
        {.option = "pixel-format"},
        "--pixel-format cannot be '{}' for files: use a GenICam, V4L2 or ROS name such as "
        "BayerRG12p, pRAA or bayer_rggb16",
        name);
  }
  raw.pattern = raw.pattern.value_or(format->pattern);
  raw.bits = raw.bits.value_or(format->bits);
  // Mono16 overrules a name's packing, but says nothing of a header's byte order.
  const auto names_packing = [](const std::string& source) {
    return options_in_name(first_file_name(source)).packing.has_value();
  };
  if (format->packing != Packing::none || std::ranges::any_of(sources, names_packing))
    raw.packing = raw.packing.value_or(format->packing);
  return options;
}

}  // namespace stereoscope
