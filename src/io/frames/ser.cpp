// SER, as astronomy's capture programs write it.
#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "image/unpack.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/stored_frames.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t header_bytes = 178;
constexpr std::size_t stamp_bytes = 8;
enum Offset : std::size_t {
  colour_at = 18,
  endian_at = 22,
  width_at = 26,
  height_at = 30,
  depth_at = 34,
  count_at = 38
};
constexpr int bgr_code = 101;

template <typename Integer>
Integer integer_at(std::string_view bytes, std::size_t offset) {
  Integer value = 0;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

Pattern pattern_of(int code, const InputFile& file) {
  constexpr int first_mosaic = 8;
  if (code == 0) return Pattern::mono;
  if (code >= first_mosaic && code < first_mosaic + 4)
    return static_cast<Pattern>(code - first_mosaic);
  if (code == bgr_code || code == bgr_code - 1) return Pattern::rgb;
  throw Error(
      "{} has colour code {}, which is neither mono, Bayer nor RGB. Record it as one of those.",
      file.name(), code);
}

class SerFile final : public StoredFrames {
 public:
  SerFile(InputFile file, const Contents& contents, bool stamped, bool bgr)
      : StoredFrames(std::move(file), contents), stamped_(stamped), bgr_(bgr) {}

  void read(std::size_t index, std::uint8_t* out) override {
    StoredFrames::read(index, out);
    if (!bgr_) return;
    const RawFormat raw = format();
    const std::ptrdiff_t sample = raw.group().bytes;
    for (std::uint8_t* pixel = out; pixel < out + raw.frame_bytes(); pixel += 3 * sample) {
      std::swap_ranges(pixel, pixel + sample, pixel + 2 * sample);
    }
  }

  [[nodiscard]] std::optional<Duration> timestamp(std::size_t index) const override {
    if (!stamped_) return std::nullopt;
    const auto ticks = integer_at<std::uint64_t>(
        file().read_some(offset_of(count()) + index * stamp_bytes, stamp_bytes), 0);
    // Ticks of 100 ns since the year 1. Far from today they would overflow, and are no date.
    constexpr std::uint64_t day = 86'400ULL * 10'000'000;
    constexpr std::uint64_t to_1970 = 719'162 * day;
    constexpr std::uint64_t century = 36'525 * day;
    return std::chrono::nanoseconds((ticks < to_1970 ? ticks : ticks - to_1970) % century * 100);
  }

 private:
  bool stamped_;
  bool bgr_;
};

/// Writers disagree on the byte order flag and misstate the depth, so the samples have a say.
void correct_from_samples(const InputFile& file, std::uint64_t frames, RawFormat& format,
                          bool order_is_given, std::vector<std::string>& open_warnings) {
  // The middle rows of several frames, as a recording may start in the dark.
  std::string row;
  for (const std::uint64_t frame : {std::uint64_t{0}, frames / 2, frames - 1}) {
    row += file.read_some(
        header_bytes + frame * format.frame_bytes() + format.stride() * (format.size.height / 2),
        format.stride());
  }
  const auto sample = [&](int index, Packing order) {
    return read_sample(reinterpret_cast<const std::uint8_t*>(row.data()), index, 16, order);
  };
  const auto samples = static_cast<int>(row.size() / 2);
  const int step = format.pattern == Pattern::rgb ? 3 : 2;
  const auto roughness = [&](Packing order) {
    double sum = 0;
    for (int i = step; i < samples; ++i)
      sum += std::abs(sample(i, order) - sample(i - step, order));
    return sum;
  };
  const auto largest = [&](Packing order) {
    int found = 0;
    for (int i = 0; i < samples; ++i) found = std::max(found, sample(i, order));
    return found;
  };
  const Packing other = format.packing == Packing::none ? Packing::big_endian : Packing::none;
  // Eight bits at the top of each word also look smoother the other way round.
  if (!order_is_given && largest(other) > 255 && 4 * roughness(other) < roughness(format.packing)) {
    open_warnings.push_back(
        fmt::format("its byte order flag does not fit its samples; reading it as --packing {}",
                    name_of(other)));
    format.packing = other;
  }
  if (largest(format.packing) > format.white()) {
    open_warnings.push_back(
        fmt::format("it says {} bits and holds larger samples; reading it as 16", format.bits));
    format.bits = 16;
  }
}

}  // namespace

std::unique_ptr<FrameFile> open_ser(InputFile file, const RawOptions& options) {
  const std::string header = file.read_some(0, header_bytes);
  if (header.size() < header_bytes)
    throw Error("{} ends inside its SER header. Copy it again.", file.name());
  const auto field = [&](Offset offset) { return integer_at<std::int32_t>(header, offset); };
  RawFormat format{{field(width_at), field(height_at)},
                   pattern_of(field(colour_at), file),
                   std::max(8, field(depth_at))};
  check_format(format, file.name());

  const std::uint64_t body = file.size() - header_bytes;
  const std::uint64_t frame = format.frame_bytes();
  if (body < frame) {
    throw Error("{} is cut short: it is too small for a frame of {}. Copy it again.", file.name(),
                to_string(format));
  }
  // A recorder that was killed leaves the count wrong, and no stamps.
  const std::uint64_t stated = static_cast<std::uint32_t>(field(count_at));
  const bool stamped = stated > 0 && body >= stated * (frame + stamp_bytes) &&
                       body - stated * (frame + stamp_bytes) < frame &&
                       (body != (stated + 1) * frame || body == stated * (frame + stamp_bytes));
  const std::uint64_t count = stamped ? stated : body / frame;
  std::vector<std::string> open_warnings;
  if (count != stated)
    open_warnings.push_back(fmt::format("it says it has {} frames and holds {}", stated, count));

  if (format.bits > 8) {
    const bool order_is_given =
        options.packing == Packing::none || options.packing == Packing::big_endian;
    format.packing = field(endian_at) == 0 ? Packing::none : Packing::big_endian;
    if (order_is_given) format.packing = *options.packing;
    correct_from_samples(file, count, format, order_is_given, open_warnings);
  }
  const StoredFrames::Contents contents{"SER", format, header_bytes, count,
                                        stamped ? 0 : body % frame};
  auto opened =
      std::make_unique<SerFile>(std::move(file), contents, stamped, field(colour_at) == bgr_code);
  opened->set_open_warnings(std::move(open_warnings));
  return opened;
}

}  // namespace stereoscope
