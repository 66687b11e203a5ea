#include "source/stored/pipe_reader.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/text.hpp"
#include "io/frames/interleaved_format.hpp"
#include "os/input_pipe.hpp"
#include "source/stream_thread.hpp"

namespace stereoscope {
namespace {

/// One program may feed both pipes, and be this far ahead in one before it writes to the other.
constexpr std::size_t most_frames_ahead = 32;

class PipeReader final : public PairReader {
 public:
  PipeReader(const std::vector<std::string>& sources, const FileOptions& options)
      : right_pattern_(options.right_pattern) {
    for (const std::string& source : sources) {
      RawOptions raw = options.raw;
      if (!pipes_.empty() && right_pattern_) raw.pattern = right_pattern_;
      names_.push_back(InputPipe::name_of(source));
      pipes_.emplace_back(
          [=](const std::stop_token& stop) { return open_pipe(source, raw, stop); });
    }
    do {
      if (!take_pair({})) fail_with_no_pair();
    } while (is_damaged());
    if (frames_[0].number > 0) log::warn("the first whole pair is at frame {}", frames_[0].number);
    if (pipes_.size() == 1) adopt_layout(options.split);
    info_.fps = frames_[0].fps;
    if (info_.fps && alternates()) *info_.fps /= 2;
    info_.timed = frames_[0].time.has_value();
    adopt_shape();
  }

  bool wait_for(std::size_t index, const std::stop_token& stop) override {
    for (; index_ < index; ++index_) {
      if (take_pair(stop)) continue;
      if (stop.stop_requested()) return false;
      if (!any_read_) {
        throw Error({ErrorKind::input, "start"},
                    "there is no pair {}: the last is {}. Give a lower --start.", index, index_);
      }
      return false;
    }
    return any_read_ = true;
  }

  void adopt_shape() override {
    const SourceInfo shaped = shape();
    info_.eyes = shaped.eyes;
    info_.buffer_bytes = shaped.buffer_bytes;
    for (std::size_t part = 0; part < parts(); ++part) formats_.at(part) = frames_.at(part).format;
  }

 private:
  [[nodiscard]] bool alternates() const { return layout_.split == Split::alternate; }
  /// The frames in a pair.
  [[nodiscard]] std::size_t parts() const { return alternates() ? 2 : pipes_.size(); }
  [[nodiscard]] bool is_damaged() const { return frames_[0].damaged || frames_[1].damaged; }

  [[noreturn]] void fail_with_no_pair() const {
    throw Error("{} ended before a whole {}. Check --size, and the program that feeds it.",
                join(names_, " or "), parts() > 1 ? "pair" : "frame");
  }

  void adopt_layout(std::optional<Split> given) {
    layout_ = choose_layout(given, frames_[0].layout, names_[0]);
    const bool colour = frames_[0].format.pattern == Pattern::rgb;
    if (right_pattern_ && (!layout_.split || (right_pattern_ == Pattern::rgb) != colour)) {
      throw UsageError({.option = "bayer"},
                       "--bayer names two eyes. Give --split, and rgb for both or neither");
    }
    if (alternates() && !take_second_in_turn({})) fail_with_no_pair();
  }

  /// False at the end.
  bool take(std::size_t pipe, StreamFrame& frame, const std::stop_token& stop) {
    if (pipes_.size() > 1) pipes_[1 - pipe].read_ahead(most_frames_ahead);
    const std::optional<Duration> before = frame.time;
    const bool taken = pipes_[pipe].take(frame, TimePoint::max(), stop);
    if (before && frame.time > before) least_step_ = std::min(least_step_, *frame.time - *before);
    for (StreamThread& each : pipes_) each.read_ahead(1);
    return taken;
  }

  bool take_pair(const std::stop_token& stop) {
    const bool has_left = take(0, frames_[0], stop);
    if (alternates()) return has_left && take_second_in_turn(stop);
    if (pipes_.size() == 1) return has_left;
    const bool has_right = take(1, frames_[1], stop);
    if (has_left != has_right && !stop.stop_requested())
      log::warn("{} has ended before the other eye", names_[has_left ? 1 : 0]);
    return has_left && has_right && find_partners(stop);
  }

  bool take_second_in_turn(const std::stop_token& stop) {
    if (!take(0, frames_[1], stop)) {
      if (!stop.stop_requested()) log::warn("the last frame of {} has no partner", names_[0]);
      return false;
    }
    if (is_damaged() || frames_[0].number % 2 != 0)
      throw Error("{} is damaged, so its eyes cannot be told apart. Send it again.", names_[0]);
    if (layout_.right_first) std::swap(frames_[0], frames_[1]);
    return true;
  }

  /// Leaves out frames whose partners are missing.
  bool find_partners(const std::stop_token& stop) {
    if (info_.eyes.empty() && std::chrono::abs(skew()) > std::chrono::seconds(1)) {
      clock_offset_ += skew();
      log::warn("the clocks of {} are {:.3f} s apart; pairing as if both started together",
                join(names_, " and "), to_milliseconds(std::chrono::abs(clock_offset_)) / 1000);
    }
    while (const std::optional<std::size_t> eye = earlier_eye()) {
      log::warn("leaving out frame {} of {}, which has no partner", frames_.at(*eye).number,
                names_[*eye]);
      if (!take(*eye, frames_.at(*eye), stop)) return false;
    }
    return true;
  }

  /// Nothing if the frames are partners: by their times, or else by their order.
  [[nodiscard]] std::optional<std::size_t> earlier_eye() const {
    const auto& [left, right] = frames_;
    if (!left.time || !right.time) {
      if (left.number == right.number) return std::nullopt;
      return left.number < right.number ? 0 : 1;
    }
    const double rate = std::max(left.fps.value_or(0), right.fps.value_or(0));
    const Duration period = rate > 0 ? period_of(rate) : least_step_;
    if (std::chrono::abs(skew()) <= period / 2) return std::nullopt;
    return skew() > Duration() ? 0 : 1;
  }

  [[nodiscard]] Duration skew() const {
    if (pipes_.size() == 1 || !frames_[0].time || !frames_[1].time) return {};
    return *frames_[1].time - *frames_[0].time - clock_offset_;
  }

  /// Throws if such frames cannot be split.
  [[nodiscard]] SourceInfo shape() const {
    SourceInfo shaped;
    for (std::size_t part = 0; part < parts(); ++part)
      shaped.add_eye({frames_.at(part).format, 0, std::string(frames_.at(part).coding)});
    if (parts() == 1 && layout_.split)
      shaped.eyes = split_frame(shaped.eyes.front(), *layout_.split, layout_.right_first);
    if (right_pattern_) shaped.eyes.at(1).format.pattern = *right_pattern_;
    return shaped;
  }

  void fill(std::size_t /*index*/, std::uint8_t* buffer) override {
    if (is_damaged())
      throw Error("{} has damage there. Check what feeds it.", names_[frames_[0].damaged ? 0 : 1]);
    for (std::size_t part = 0; part < parts(); ++part) {
      const StreamFrame& frame = frames_.at(part);
      if (frame.format != formats_.at(part)) {
        log::info("from pair {}, frames are {}", index_, to_string(shape().eyes.at(part).format));
        throw ShapeChanged();
      }
      std::ranges::copy(frame.pixels, buffer + (parts() > 1 ? info_.eyes[part].offset : 0));
    }
    if (layout_.split == Split::columns) separate_columns(formats_[0], buffer);
  }

  void label(FramePair& pair) const override {
    for (std::size_t eye = 0; eye < info_.eyes.size(); ++eye) {
      const StreamFrame& frame = frames_.at(parts() > 1 ? eye : 0);
      pair.eyes.at(eye).stamp = {frame.number, frame.time.value_or(Duration())};
    }
    pair.own_time = frames_[0].time;
    pair.skew = skew();
  }

  std::optional<Pattern> right_pattern_;
  std::vector<std::string> names_;
  std::deque<StreamThread> pipes_;
  StatedLayout layout_;
  std::array<StreamFrame, max_eyes> frames_;
  std::array<RawFormat, max_eyes> formats_;  ///< Of the frames that `info_` describes.
  std::size_t index_ = 0;                    ///< Of the pair in `frames_`.
  bool any_read_ = false;
  Duration clock_offset_{};
  Duration least_step_ = period_of(usual_fps);  ///< For a container that states no rate.
};

}  // namespace

std::unique_ptr<PairReader> open_pipes(const Options& options) {
  const ErrorScope errors(ErrorKind::input);
  const std::vector<std::string>& sources = options.sources;
  if (!std::ranges::all_of(sources, is_pipe))
    throw UsageError("one source is a pipe and the other is not. Give two of a kind");
  if (sources.size() > 1 && (options.files.split || sources[0] == sources[1])) {
    throw UsageError({.option = "split"},
                     "give a pipe for each eye, or one pipe that holds both eyes and --split");
  }
  return std::make_unique<PipeReader>(sources, options.files);
}

}  // namespace stereoscope
