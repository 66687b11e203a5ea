#include "capture/file_reader.hpp"

#include <algorithm>

#include "capture/frame_matching.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "formats/sequence.hpp"

namespace stereoscope {
namespace {

EyeInfo describe(const Sequence& sequence) {
  return {sequence.format(), 0, std::string(sequence.container()), sequence.levels()};
}

std::optional<double> rate_of(const std::vector<double>& seconds) {
  const double period = typical_gap(seconds);
  return period > 1e-4 && period < 60 ? std::optional(1 / period) : std::nullopt;
}

FrameStamp stamp_of(std::size_t frame, const std::vector<double>& seconds) {
  // Differences must not overflow, whatever a file says.
  constexpr double reach = 4e9;
  if (seconds.empty()) return {frame};
  return {frame, from_milliseconds(1000 * std::clamp(seconds.at(frame), -reach, reach))};
}

class TwoSequences final : public PairReader {
 public:
  TwoSequences(const std::vector<std::string>& sources, const FileOptions& options)
      : left_(sources[0], options.raw), right_(sources[1], for_right_eye(options)) {
    info_.add_eye(describe(left_));
    info_.add_eye(describe(right_));
    seconds_ = {left_.timestamps(), right_.timestamps()};
    matches_ = match_frames({left_.name(), left_.count(), left_.frame_names(), seconds_[0]},
                            {right_.name(), right_.count(), right_.frame_names(), seconds_[1]});
    info_.pairs = matches_.size();
    info_.unpaired_frames = left_.count() + right_.count() - 2 * matches_.size();
    info_.fps = rate_of(seconds_[0]);
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }

 private:
  static RawOptions for_right_eye(FileOptions options) {
    if (options.right_pattern) options.raw.pattern = options.right_pattern;
    return options.raw;
  }

  void fill(std::size_t index, std::uint8_t* buffer) override {
    left_.read(matches_.at(index)[0], buffer + info_.eyes[0].offset);
    right_.read(matches_.at(index)[1], buffer + info_.eyes[1].offset);
  }

  void label(FramePair& pair) const override {
    for (std::size_t eye = 0; eye < max_eyes; ++eye)
      pair.eyes.at(eye).stamp = stamp_of(matches_.at(pair.index).at(eye), seconds_.at(eye));
  }

  Sequence left_;
  Sequence right_;
  std::array<std::vector<double>, max_eyes> seconds_;
  std::vector<Match> matches_;
  SourceInfo info_;
};

class OneSequence final : public PairReader {
 public:
  OneSequence(const std::string& source, const FileOptions& options)
      : sequence_(source, options.raw), frames_in_pair_(options.split == Split::alternate ? 2 : 1) {
    for (std::size_t i = 0; i < frames_in_pair_; ++i) info_.add_eye(describe(sequence_));
    if (options.split && options.split != Split::alternate) {
      const std::array<EyeInfo, 2> halves = split_frame(info_.eyes.front(), *options.split);
      info_.eyes.assign(halves.begin(), halves.end());
    }
    if (options.right_pattern) set_right_pattern(*options.right_pattern);
    if (!options.split) warn_if_both_eyes();
    info_.pairs = sequence_.count() / frames_in_pair_;
    info_.unpaired_frames = sequence_.count() % frames_in_pair_;
    if (info_.pairs == 0)
      throw Error("{} has one frame, and --split alternate needs two. Try --split side-by-side.",
                  source);
    if (info_.unpaired_frames > 0)
      log::warn("{}: the last frame has no partner and is not shown", source);
    seconds_ = sequence_.timestamps();
    if (frames_in_pair_ == 1) info_.fps = rate_of(seconds_);
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }

 private:
  void set_right_pattern(Pattern pattern) {
    if (info_.eyes.size() < max_eyes) {
      throw UsageError(
          "--bayer names two eyes, and there is one. Give a second source or --split.");
    }
    Pattern& right = info_.eyes[1].format.pattern;
    if ((pattern == Pattern::rgb) != (right == Pattern::rgb))
      throw UsageError(
          "both eyes come from one source, so --bayer must be rgb for both or neither");
    right = pattern;
  }

  void warn_if_both_eyes() const {
    const std::vector<std::string> names = sequence_.frame_names();
    const auto mention = [&](std::string_view side) {
      return std::ranges::any_of(
          names, [&](const std::string& name) { return contains(to_lower(name), side); });
    };
    if (names.size() > 1 && mention("left") && mention("right")) {
      log::warn(
          "{} seems to hold both eyes, and is shown as one. Give two quoted globs, as '*left*' "
          "'*right*'.",
          sequence_.name());
    }
  }

  void fill(std::size_t index, std::uint8_t* buffer) override {
    for (std::size_t i = 0; i < frames_in_pair_; ++i) {
      sequence_.read(index * frames_in_pair_ + i, buffer + info_.eyes[i].offset);
    }
  }

  void label(FramePair& pair) const override {
    for (std::size_t eye = 0; eye < info_.eyes.size(); ++eye)
      pair.eyes.at(eye).stamp =
          stamp_of(pair.index * frames_in_pair_ + eye % frames_in_pair_, seconds_);
  }

  Sequence sequence_;
  std::vector<double> seconds_;
  std::size_t frames_in_pair_;
  SourceInfo info_;
};

}  // namespace

std::array<EyeInfo, 2> split_frame(const EyeInfo& whole, Split split) {
  const bool across = split == Split::side_by_side || split == Split::columns;
  EyeInfo left = whole;
  RawFormat& format = left.format;
  format.padded_stride = whole.format.stride();
  int& halved = across ? format.size.width : format.size.height;
  const int multiple = across ? 2 * format.group().samples : 2;
  if (halved % multiple != 0) {
    throw Error(
        "frames of {} cannot be split {}: their {} must be a multiple of {}. Check --size and "
        "--split.",
        to_string(whole.format), name_of(split), across ? "width" : "height", multiple);
  }
  halved /= 2;
  check_size(format.size, "each eye");
  EyeInfo right = left;
  right.offset += across ? format.row_bytes() : format.frame_bytes();
  // Eyes in alternate columns have a mosaic each.
  if (split != Split::columns)
    right.format.pattern = pattern_at(format.pattern, across ? halved : 0, across ? 0 : halved);
  return {left, right};
}

std::unique_ptr<PairReader> open_files(const std::vector<std::string>& sources,
                                       const FileOptions& options) {
  if (sources.size() == 1) return std::make_unique<OneSequence>(sources.front(), options);
  if (options.split)
    throw UsageError(
        "--split is for one source that holds both eyes. Leave it out, or give one source.");
  return std::make_unique<TwoSequences>(sources, options);
}

}  // namespace stereoscope
