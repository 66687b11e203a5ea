#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/stored_frames.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t longest_period = 40'000;
// A multiple of every packing's group in a mosaic, so the bytes this far aside play the same part.
constexpr std::size_t aside = 60;
constexpr std::size_t runs = 32;
constexpr std::size_t run_bytes = 256;
constexpr int alike_within = 4;
constexpr double least_prominence = 0.03;

int run_likeness(const std::uint8_t* first, const std::uint8_t* second) {
  int sum = 0;
  for (std::size_t i = 0; i < run_bytes; ++i)
    sum += std::max(0, alike_within - std::abs(first[i] - second[i]));
  return sum;
}

/// Finds a picture's row length in its bytes: those a whole number of rows apart are alike.
class RowLengthEvidence {
 public:
  /// How many bytes are worth looking at.
  static constexpr std::size_t sample_bytes = 1 << 20;

  explicit RowLengthEvidence(std::span<const std::uint8_t> bytes) {
    if (bytes.size() < 8 * run_bytes) return;
    likeness_.resize(std::min(longest_period, bytes.size() / 4));
    const std::size_t run_step = (bytes.size() - likeness_.size() - run_bytes) / runs;
    for (std::size_t distance = 0; distance < likeness_.size(); ++distance) {
      int sum = 0;
      for (std::size_t run = 0; run < runs; ++run)
        sum += run_likeness(&bytes[run * run_step], &bytes[run * run_step + distance]);
      likeness_[distance] = static_cast<double>(sum) / (alike_within * runs * run_bytes);
    }
    double best = least_prominence;
    for (std::size_t distance = 2 * aside; distance < likeness_.size(); ++distance) {
      // A later peak must be clearly higher, or it is only a multiple.
      const double needed = period_ && distance > *period_ + aside ? 1.15 * best : best;
      if (prominence(distance) <= needed) continue;
      best = prominence(distance);
      period_ = distance;
    }
  }

  /// One row's bytes, or two rows' in a mosaic. Nothing for noise or a flat picture.
  [[nodiscard]] std::optional<std::size_t> period() const { return period_; }
  [[nodiscard]] bool supports(std::size_t stride) const {
    return period_ &&
           (*period_ % stride == 0 ||
            std::max(prominence(stride), prominence(2 * stride)) > 0.85 * prominence(*period_));
  }

 private:
  [[nodiscard]] double prominence(std::size_t distance) const {
    if (distance < aside || distance + aside >= likeness_.size()) return 0;
    return likeness_[distance] - std::max(likeness_[distance - aside], likeness_[distance + aside]);
  }

  std::vector<double> likeness_;  ///< By distance.
  std::optional<std::size_t> period_;
};

constexpr std::string_view common_sizes =
    "320x240 640x400 640x480 672x376 720x540 752x480 768x512 800x600 1024x768 1280x480 1280x720 "
    "1280x800 1280x960 1280x1024 1296x972 1344x376 1440x1080 1456x1088 1600x1200 1640x1232 "
    "1920x1080 1920x1200 1936x1216 2028x1520 2048x1080 2048x1536 2048x2048 2064x1544 2304x1296 "
    "2448x2048 2560x720 2560x1440 2592x1536 2592x1944 3072x2048 3280x2464 3840x1080 3840x2160 "
    "4000x3000 4032x3024 4056x3040 4096x2160 4096x3000 4608x2592 5472x3648";

struct Storage {
  int bits;
  Packing packing;
  std::string_view options;
};

constexpr std::array<Storage, 4> storages{
    {{8, Packing::none, "--bits 8"},
     {16, Packing::none, "--bits 10 to 16"},
     {10, Packing::mipi, "--bits 10 --packing mipi or pfnc"},
     {12, Packing::mipi, "--bits 12 --packing mipi, pfnc or gige"}}};

std::vector<Size> likely_sizes(std::optional<Size> given) {
  std::vector<Size> sizes;
  if (given) sizes = {*given, {given->height, given->width}};
  for (const std::string_view text : split(common_sizes, " ")) sizes.push_back(*parse_size(text));
  return sizes;
}

/// The size of a lone frame with rows of `stride`, if it is not absurdly long or tall.
std::optional<Size> lone_frame(std::uint64_t bytes, std::size_t stride, const Storage& storage) {
  const SampleGroup group = RawFormat{{}, Pattern::mono, storage.bits, storage.packing}.group();
  const std::uint64_t width = stride / group.bytes * group.samples;
  const std::uint64_t height = bytes / stride;
  if (stride % group.bytes != 0 || bytes % stride != 0 || height > width || 4 * height < width)
    return std::nullopt;
  return Size{static_cast<int>(width), static_cast<int>(height)};
}

std::vector<std::pair<RawFormat, std::string_view>> formats_to_try(
    std::uint64_t bytes, std::optional<Size> given, const RowLengthEvidence& evidence) {
  std::vector<std::pair<RawFormat, std::string_view>> formats;
  for (const Storage& storage : storages) {
    const auto add = [&](Size size, std::size_t stride) {
      formats.emplace_back(RawFormat{size, Pattern::mono, storage.bits, storage.packing, stride},
                           storage.options);
    };
    for (const Size size : likely_sizes(given)) add(size, 0);
    if (given) {
      const std::size_t row =
          RawFormat{*given, Pattern::mono, storage.bits, storage.packing}.row_bytes();
      const std::size_t stride = bytes / given->height;
      if (stride > row && stride <= row + 256) add(*given, stride);
    }
    for (const std::size_t rows_in_period : {2, 1}) {
      const std::size_t stride = evidence.period().value_or(0) / rows_in_period;
      if (const auto size = stride > 0 ? lone_frame(bytes, stride, storage) : std::nullopt)
        add(*size, 0);
    }
  }
  return formats;
}

/// The formats that divide the file exactly, likeliest first.
std::string suggest(std::uint64_t bytes, std::optional<Size> given,
                    const RowLengthEvidence& evidence) {
  std::vector<std::pair<int, std::string>> ranked;
  for (const auto& [format, options] : formats_to_try(bytes, given, evidence)) {
    if (bytes % format.frame_bytes() != 0) continue;
    const std::string text = fmt::format(
        "--size {} {}{}", to_string(format.size), options,
        format.padded_stride > 0 ? fmt::format(" --stride {}", format.padded_stride) : "");
    const int penalty = (evidence.supports(format.stride()) ? 0 : 4) +
                        (format.size == given ? 0 : 2) + (bytes == format.frame_bytes() ? 0 : 1);
    if (std::ranges::count(ranked, text, &std::pair<int, std::string>::second) == 0)
      ranked.emplace_back(penalty, text);
  }
  constexpr std::size_t most_listed = 6;
  std::ranges::stable_sort(ranked, {}, &std::pair<int, std::string>::first);
  ranked.resize(std::min(ranked.size(), most_listed));
  const std::vector<std::string> listed = transformed(ranked, &std::pair<int, std::string>::second);
  return listed.empty() ? "" : fmt::format(" These would fit: {}.", join(listed, "; "));
}

RowLengthEvidence examine(const InputFile& file, std::uint64_t offset) {
  const std::string sample = file.read_some(offset, RowLengthEvidence::sample_bytes);
  return RowLengthEvidence({reinterpret_cast<const std::uint8_t*>(sample.data()), sample.size()});
}

/// Bytes left over mean a recording that was cut short, or a wrong format. The rows tell which.
bool is_cut_short(const RawFormat& format, std::uint64_t bytes, const RowLengthEvidence& evidence) {
  const std::uint64_t frames = bytes / format.frame_bytes();
  if (frames == 0) return false;
  if (!evidence.period()) return frames > 1;
  const bool taller_frame_fits = std::ranges::any_of(likely_sizes({}), [&](Size size) {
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
  const std::uint64_t bytes = file.size() - options.offset;
  const auto fits = [&](const auto& candidate) {
    return bytes % candidate.first.frame_bytes() == 0 &&
           evidence.supports(candidate.first.stride());
  };
  if (std::ranges::none_of(formats_to_try(bytes, options.size, evidence), fits)) return;
  log::warn("{}: its rows do not line up at {}, so it will look sheared. Check --size.{}",
            file.name(), to_string(first.format.size), suggest(bytes, options.size, evidence));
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
    throw Error({.option = "size"},
                "{} has no header that gives its size. Give --size WxH, and --bits if not 8.{}",
                file.name(), suggest(bytes, {}, examine(file, options.offset)));
  }
  const RawFormat format = headerless_format(options, file.name());

  // The last row's padding may be missing.
  const std::uint64_t count =
      (bytes + format.frame_bytes() - format.used_bytes()) / format.frame_bytes();
  const std::uint64_t leftover = bytes - std::min(bytes, count * format.frame_bytes());
  if (leftover > 0) {
    const RowLengthEvidence evidence = examine(file, options.offset);
    if (!is_cut_short(format, bytes, evidence)) {
      throw FormatMisfitError(
          file.name(),
          Error({.option = "size"},
                "{}: its {} bytes do not divide into {}-bit frames of {} ({} bytes each). Check "
                "--size, --bits, --packing, --stride and --offset.{}",
                file.name(), bytes, format.bits, to_string(format.size), format.frame_bytes(),
                suggest(bytes, options.size, evidence)));
    }
  }
  return std::make_unique<StoredFrames>(
      std::move(file),
      StoredFrames::Contents{headerless_container, format, options.offset, count, leftover});
}

}  // namespace stereoscope
