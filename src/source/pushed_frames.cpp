#include "source/pushed_frames.hpp"

#include <cstring>

#include "base/error.hpp"
#include "base/log.hpp"
#include "image/pixel_format.hpp"
#include "io/frames/interleaved_format.hpp"
#include "os/large_copy.hpp"

namespace stereoscope {
namespace {

RawFormat pushed_format(const FrameFormat& frames, const Options& options) {
  const std::optional<PixelFormat> named = pixel_format_named(frames.pixel_format);
  if (!named) {
    throw UsageError(
        "pixel_format cannot be '{}'. Use a GenICam, V4L2 or ROS name, such as BayerRG12p, pRAA or "
        "bayer_rggb16.",
        frames.pixel_format);
  }
  const RawOptions& raw = options.files.raw;
  const RawFormat format{frames.size, raw.pattern.value_or(named->pattern),
                         raw.bits.value_or(named->bits), raw.packing.value_or(named->packing),
                         frames.stride > 0 ? frames.stride : raw.stride};
  check_format(format, "the frame layout");
  for (const Pattern pattern :
       {format.pattern, options.files.right_pattern.value_or(format.pattern)}) {
    if ((pattern == Pattern::rgb) != (named->pattern == Pattern::rgb)) {
      throw UsageError({.option = "bayer"},
                       "--bayer cannot change how many channels {} has. Leave it out.",
                       frames.pixel_format);
    }
  }
  // Only the program knows where its memory ends. A window's saved settings may hold these.
  const std::string& name = options.camera.pixel_format;
  for (const auto& [option, differs] :
       {std::pair{"--size", raw.size && raw.size != format.size},
        {"--stride", raw.stride > 0 && raw.stride != format.stride()},
        {"--offset", raw.offset > 0},
        {"--pixel-format", !name.empty() && name != frames.pixel_format}}) {
    if (differs) log::warn("{} has no effect on pushed frames: the program describes them", option);
  }
  return format;
}

}  // namespace

void copy_frame(const RawFormat& format, const void* from, std::ptrdiff_t from_stride,
                std::uint8_t* to) {
  const std::size_t stride = format.stride();
  const std::size_t row_bytes = format.row_bytes();
  copy_in_parts(format.size.height, row_bytes, [&](std::size_t first, std::size_t count) {
    const auto copy = [&](std::size_t row, std::size_t bytes) {
      const std::ptrdiff_t offset = static_cast<std::ptrdiff_t>(row) * from_stride;
      std::memcpy(to + row * stride, static_cast<const std::uint8_t*>(from) + offset, bytes);
    };
    if (from_stride == static_cast<std::ptrdiff_t>(stride))
      return copy(first, (count - 1) * stride + row_bytes);
    for (std::size_t row = first; row < first + count; ++row) copy(row, row_bytes);
  });
}

PushedFrames::PushedFrames(const FrameFormat& frames, const Options& options)
    : format_(pushed_format(frames, options)),
      // Frames that take turns are pushed two at a time, as two cameras' are.
      split_(options.files.split == Split::alternate ? std::nullopt : options.files.split) {
  if (!options.sources.empty()) {
    throw UsageError("'{}' is not an option, and pushed frames need no source. Leave it out.",
                     options.sources.front());
  }
  if (!options.recording.file.empty())
    throw UsageError({.option = "record"}, "pushed frames cannot be recorded. Leave out --record.");
  info_.add_eye({format_});
  if (split_) {
    info_.eyes = split_frame(info_.eyes.front(), *split_);
  } else {
    info_.add_eye({format_});
  }
  Pattern& right = info_.eyes[1].format.pattern;
  right = options.files.right_pattern.value_or(right);
}

FramePair PushedFrames::copy(const void* left, const void* right, const BufferLease& buffer,
                             const Copier& copier) {
  if (split_ && (left == nullptr || (right != nullptr && right != left))) {
    throw UsageError({.option = "split"},
                     "with --split, one frame holds both eyes. Push it as the left one alone, or "
                     "leave out --split.");
  }
  if (!split_ && (left == nullptr || right == nullptr))
    throw UsageError("push needs both eyes' frames. If one frame holds both, give --split.");
  frames_ = {left, right};
  copier_ = copier ? copier : [this](const void* frame, std::uint8_t* to) {
    copy_frame(format_, frame, static_cast<std::ptrdiff_t>(format_.stride()), to);
  };
  FramePair pair = read(count_++, buffer);
  pair.arrival = Clock::now();
  for (Frame& frame : pair.eyes) frame.stamp.id = pair.index;
  return pair;
}

void PushedFrames::fill(std::size_t /*index*/, std::uint8_t* buffer) {
  copier_(frames_[0], buffer);
  if (!split_) copier_(frames_[1], buffer + info_.eyes[1].offset);
  if (split_ == Split::columns) separate_columns(format_, buffer);
}

}  // namespace stereoscope
