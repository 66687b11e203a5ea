// Finds what a pipe holds, and applies the frame options to it.
#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/format_choice.hpp"
#include "io/frames/picture_headers.hpp"
#include "io/frames/video_signatures.hpp"
#include "io/video/video_stream.hpp"
#include "os/input_pipe.hpp"

namespace stereoscope {
namespace {

bool starts_as_picture(std::string_view start, std::optional<Size> size) {
  if (is_png(start)) return true;
  if (!size) return is_jpeg_picture(start) || is_netpbm(start);
  // The shorter signatures could also be a raw frame's first pixels.
  if (is_jpeg_picture(start)) return size_in_header(start) == size;
  return is_netpbm(start) && contains(start, fmt::format("{} {}", size->width, size->height));
}

class PipeStream final : public VideoStream {
 public:
  PipeStream(const std::string& source, const RawOptions& given, std::stop_token stop)
      : name_(InputPipe::name_of(source)),
        given_(given),
        named_(options_in_name(std::filesystem::path(source).filename().string())),
        options_(with_defaults(given, named_)),
        stop_(std::move(stop)),
        pipe_(source) {
    std::string start(video_signature_bytes, '\0');
    start.resize(fill({reinterpret_cast<std::uint8_t*>(start.data()), start.size()}));
    unread_ = start;
    if (start.empty()) throw Error("{} is empty. Check the program that feeds it.", name_);
    // A box of a whole film's length would fit any bytes.
    constexpr std::uint64_t longest_first_box = 1 << 24;
    if (starts_as_video(start, longest_first_box) || starts_as_picture(start, options_.size)) {
      video_ = open_piped_video(
          name_, [this](std::span<std::uint8_t> bytes) { return read(bytes); }, options_.pattern);
    } else {
      start_raw();
    }
  }

  bool next(StreamFrame& frame) override {
    if (!(video_ ? video_->next(frame) : next_raw(frame))) return false;
    if (frame.damaged) return true;
    if (video_) frame.format = with_depth(frame.format, given_, name_);
    Pattern& pattern = frame.format.pattern;
    const bool colour = pattern == Pattern::rgb;
    if (given_.pattern && (given_.pattern == Pattern::rgb) != colour) {
      throw Error({.option = "bayer"},
                  "{} is {}, so it cannot be {}. Leave out --bayer and --pixel-format.", name_,
                  colour ? "already in colour" : "not in colour", name_of(*given_.pattern));
    }
    if (given_.pattern || (pattern == Pattern::mono && named_.pattern != Pattern::rgb))
      pattern = options_.pattern.value_or(pattern);
    if (!std::exchange(examined_, true)) examine({frame.pixels.data(), frame.format});
    return true;
  }

 private:
  std::size_t read(std::span<std::uint8_t> bytes) {
    if (unread_.empty()) return pipe_.read(bytes, stop_);
    const std::size_t count = unread_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
    unread_.erase(0, count);
    return count;
  }

  /// Gives fewer only at the end.
  std::size_t fill(std::span<std::uint8_t> bytes) {
    std::size_t count = 0;
    for (std::size_t got = 1; got > 0 && count < bytes.size(); count += got)
      got = read(bytes.subspan(count));
    return count;
  }

  void start_raw() {
    if (!options_.size) {
      throw Error({.option = "size"},
                  "{} has no header that gives its size. For raw frames, give --size WxH and "
                  "--pixel-format. Bags and SER cannot be piped: name the file.",
                  name_);
    }
    raw_format_ = headerless_format(options_, name_);
    std::vector<std::uint8_t> skipped(1 << 16);
    for (std::uint64_t left = options_.offset, got = 1; left > 0 && got > 0; left -= got)
      got = read({skipped.data(), std::min<std::uint64_t>(left, skipped.size())});
  }

  bool next_raw(StreamFrame& frame) {
    frame.format = raw_format_;
    frame.coding = headerless_container;
    frame.pixels.resize(raw_format_.frame_bytes());
    const std::size_t got = fill(frame.pixels);
    if (got >= raw_format_.used_bytes()) return true;
    if (got > 0 && !stop_.stop_requested()) {
      log::warn("{}: the last {} bytes are not a whole frame of {}. Check --size and --bits.",
                name_, got, to_string(raw_format_));
    }
    return false;
  }

  /// Gives the hints that a file's first frame would get.
  void examine(const RawView& first) const {
    log_assumptions(given_, named_, first.format, !video_, name_);
    warn_of_wrong_depth(first, options_.bits.has_value(), name_);
    if (!options_.pattern && first.format.pattern == Pattern::mono) warn_if_mosaic(first, name_);
  }

  std::string name_;
  RawOptions given_;
  RawOptions named_;
  RawOptions options_;  ///< Those two together.
  std::stop_token stop_;
  InputPipe pipe_;
  std::string unread_;  ///< What was read to find the format.
  RawFormat raw_format_;
  std::unique_ptr<VideoStream> video_;  ///< Null for raw frames.
  bool examined_ = false;
};

}  // namespace

std::unique_ptr<VideoStream> open_pipe(const std::string& source, const RawOptions& given,
                                       const std::stop_token& stop) {
  return std::make_unique<PipeStream>(source, given, stop);
}

}  // namespace stereoscope
