#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "base/error.hpp"
#include "base/log.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/headerless_error.hpp"
#include "io/frames/stored_frames.hpp"
#include "io/guess/common_sizes.hpp"
#include "io/guess/row_length.hpp"

namespace stereoscope {
namespace {

RowLengthEvidence examine(const InputFile& file, std::uint64_t offset) {
  return RowLengthEvidence(file.read_some(offset, RowLengthEvidence::sample_bytes));
}

/// Bytes left over mean a recording that was cut short, or a wrong format. The rows tell which.
bool is_cut_short(const RawFormat& format, std::uint64_t bytes, const RowLengthEvidence& evidence) {
  const std::uint64_t frames = bytes / format.frame_bytes();
  if (frames == 0) return false;
  if (!evidence.period()) return frames > 1;
  const bool taller_frame_fits = std::ranges::any_of(common_frame_sizes, [&](Size size) {
    return size.width == format.size.width && bytes == format.stride() * size.height;
  });
  return evidence.supports(format.stride()) && !taller_frame_fits;
}

/// Whether bytes differ far more from row to row than along a row. Cheap, unlike `examine`.
bool rows_are_unlike(const RawView& frame) {
  // The same colour, and the same part of a packed group.
  const SampleGroup group = frame.format.group();
  const std::size_t step = std::size_t{2} * group.bytes * frame.format.channels();
  double along = 0;
  double across = 0;
  for (int y = 2; y < frame.format.size.height; y += 5) {
    for (std::size_t i = step; i < frame.format.row_bytes(); ++i) {
      along += std::abs(frame.row(y)[i] - frame.row(y)[i - step]);
      across += std::abs(frame.row(y)[i] - frame.row(y - 2)[i]);
    }
  }
  return across > 1.5 * along;
}

}  // namespace

void warn_if_sheared(const InputFile& file, const RawOptions& options, const RawView& first) {
  if (!rows_are_unlike(first)) return;
  const RowLengthEvidence evidence = examine(file, options.offset);
  if (!evidence.period() || evidence.supports(first.format.stride())) return;
  const std::vector<Reading> readings = guess_readings(file, options);
  if (std::ranges::none_of(readings, [&](const Reading& reading) {
        return reading.leftover_bytes == 0 && evidence.supports(reading.format.stride());
      }))
    return;
  log::warn("{}: its rows do not line up at {}, so it will look sheared. Check --size.{}",
            file.name(), to_string(first.format.size), describe_guesses(readings));
}

HeaderlessError HeaderlessError::with_guesses() const {
  std::vector<Reading> found = guess_readings(InputFile(file), options);
  HeaderlessError fuller(file, options,
                         Error({kind(), option()}, "{}{}", cause, describe_guesses(found)));
  fuller.cause = cause;
  fuller.readings = std::move(found);
  return fuller;
}

RawFormat headerless_format(const RawOptions& options, std::string_view name) {
  const Packing packing = options.packing.value_or(Packing::none);
  const bool in_words = packing == Packing::msb || packing == Packing::big_endian;
  const RawFormat format{*options.size,
                         options.pattern == Pattern::rgb ? Pattern::rgb : Pattern::mono,
                         options.bits.value_or(in_words ? 16 : 8), packing, options.stride};
  check_format(format, name);
  return format;
}

std::unique_ptr<FrameFile> open_headerless(InputFile file, const RawOptions& options) {
  if (options.offset >= file.size()) {
    throw Error({.option = "offset"}, "{} has {} bytes, which --offset {} passes. Lower it.",
                file.name(), file.size(), options.offset);
  }
  const std::uint64_t bytes = file.size() - options.offset;
  if (!options.size) {
    throw HeaderlessError(
        file.name(), options,
        Error({.option = "size"},
              "{} has no header that gives its size. Give --size WxH, and --bits if not 8.",
              file.name()));
  }
  const RawFormat format = headerless_format(options, file.name());

  // The last row's padding may be missing.
  const std::uint64_t count =
      (bytes + format.frame_bytes() - format.used_bytes()) / format.frame_bytes();
  const std::uint64_t leftover = bytes - std::min(bytes, count * format.frame_bytes());
  if (leftover > 0) {
    const RowLengthEvidence evidence = examine(file, options.offset);
    if (!is_cut_short(format, bytes, evidence)) {
      throw HeaderlessError(
          file.name(), options,
          Error({.option = "size"},
                "{}: its {} bytes do not divide into {}-bit frames of {} ({} bytes each). Check "
                "--size, --bits, --packing, --stride and --offset.",
                file.name(), bytes, format.bits, to_string(format.size), format.frame_bytes()));
    }
  }
  return std::make_unique<StoredFrames>(
      std::move(file),
      StoredFrames::Contents{headerless_container, format, options.offset, count, leftover});
}

}  // namespace stereoscope
