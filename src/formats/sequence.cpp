#include "formats/sequence.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "formats/file_list.hpp"
#include "formats/sample_hints.hpp"

namespace stereoscope {
namespace {

RawOptions completed(RawOptions given, const RawOptions& named) {
  if (!given.size) given.size = named.size;
  if (!given.pattern) given.pattern = named.pattern;
  if (!given.packing && (!given.bits || given.bits == named.bits)) given.packing = named.packing;
  if (!given.bits) given.bits = named.bits;
  return given;
}

/// A container fixes how samples are stored; options may only say how many bits are in use.
RawFormat with_depth(RawFormat format, const RawOptions& options, const std::string& name) {
  if (options.size && *options.size != format.size) {
    throw Error("{} says it is {}, not {}. Leave out --size.", name, to_string(format.size),
                to_string(*options.size));
  }
  if (options.stride > 0 || options.offset > 0 ||
      is_packed(options.packing.value_or(Packing::none))) {
    throw Error(
        "{} has a header that gives its layout. Leave out --stride, --offset and --packing.", name);
  }
  // Some writers put a camera's big-endian words into a file that says they are little-endian.
  if (format.bits > 8 && options.packing == Packing::big_endian)
    format.packing = Packing::big_endian;
  if (!options.bits || options.bits == format.bits) return format;
  if (format.bits == 8)
    throw Error("{} has 8 bits a sample, not {}. Leave out --bits.", name, *options.bits);
  const bool top_aligned = options.packing == Packing::msb;
  format.bits = top_aligned ? 16 : std::max(9, *options.bits);
  format.white_level = !top_aligned && options.bits == 8 ? 255 : 0;
  if (top_aligned && format.packing == Packing::none && options.bits > 8) {
    format.bits = *options.bits;
    format.packing = Packing::msb;
  }
  return format;
}

void hint_at_depth(const RawView& frame, bool bits_given, const std::string& name) {
  if (frame.format.bits == 8) return;
  const int largest = largest_sample(frame);
  const int needed =
      std::max(10, static_cast<int>(round_up(std::bit_width(static_cast<unsigned>(largest)), 2)));
  if (largest >> frame.format.bits != 0) {
    log::warn(
        "{} holds samples up to {}, too large for {} bits. Try --bits {}, --packing msb or "
        "--packing big-endian.",
        name, largest, frame.format.bits, needed);
  } else if (!bits_given && frame.format.bits == 16 && needed < 16 && largest > 0) {
    log::warn("{} holds no sample above {}, and will look dark. If it has {} bits, give --bits {}.",
              name, largest, needed, needed);
  }
}

void log_assumptions(const RawOptions& given, const RawOptions& named, const RawFormat& format,
                     bool headerless, const std::filesystem::path& file) {
  std::vector<std::string> assumed;
  if (headerless && !given.size) assumed.push_back(to_string(format.size));
  if (!given.bits && named.bits == format.bits)
    assumed.push_back(fmt::format("{} bits", format.bits));
  if (!given.packing && named.packing == format.packing)
    assumed.emplace_back(name_of(format.packing));
  if (!given.pattern && named.pattern == format.pattern)
    assumed.emplace_back(name_of(format.pattern));
  if (headerless && !given.size && !given.bits && !named.bits)
    log::info("{}: assuming {} bits; --bits gives another depth", file.string(), format.bits);
  if (!assumed.empty())
    log::info("{}: assuming {} from its name", file.string(), join(assumed, ", "));
}

}  // namespace

Sequence::Sequence(std::string source, const RawOptions& given) : name_(std::move(source)) {
  const std::vector<std::filesystem::path> paths = list_frame_files(name_);
  const RawOptions named = options_in_name(paths.front().filename().string());
  options_ = completed(given, named);
  index_files(paths);
  settle_format(given, named);
}

void Sequence::index_files(const std::vector<std::filesystem::path>& paths) {
  for (const std::filesystem::path& path : paths) {
    try {
      std::unique_ptr<FrameFile> file = open_frame_file(path, options_);
      for (const std::string& oddity : file->oddities()) log::warn("{}: {}", path.string(), oddity);
      if (file->leftover_bytes() > 0) {
        log::warn("{}: the last {} bytes, after frame {}, are not a whole frame and are not shown",
                  path.string(), file->leftover_bytes(), file->count());
      }
      ends_.push_back((ends_.empty() ? 0 : ends_.back()) + file->count());
      if (!open_) open_ = std::move(file);
    } catch (const Error&) {
      // A later damaged file keeps its place, so that the rest stay paired; reading it reports it.
      if (ends_.empty()) throw;
      ends_.push_back(ends_.back() + 1);
    }
    paths_.push_back(path);
  }
}

void Sequence::settle_format(const RawOptions& given, const RawOptions& named) {
  container_ = open_->container();
  stored_ = open_->format();
  std::vector<std::uint8_t> first(stored_.used_bytes());
  open_->read(0, first.data());
  levels_ = open_->levels();

  const bool headerless = container_ == headerless_container;
  RawOptions depth = given;
  if (!depth.bits && stored_.bits == 16 && stored_.white_level == 0) depth.bits = named.bits;
  format_ = headerless ? stored_ : with_depth(stored_, depth, name_);
  const RawView frame{first.data(), format_};
  hint_at_depth(frame, options_.bits.has_value(), name_);
  if (headerless && !options_.bits && format_.bits == 8 && looks_like_words(frame)) {
    throw Error(
        "{} does not say its depth, and its bytes look like 16-bit words. Give --bits 10 to 16, or "
        "--bits 8 if they are not.",
        name_);
  }

  const bool one_channel = stored_.pattern != Pattern::rgb || has_equal_channels(frame);
  if (given.pattern &&
      (given.pattern == Pattern::rgb ? stored_.pattern != Pattern::rgb : !one_channel)) {
    throw Error("{} is {}, so it cannot be {}. Leave out --bayer and --pixel-format.", name_,
                one_channel ? "not in colour" : "already in colour", name_of(*given.pattern));
  }
  if (given.pattern || (named.pattern && one_channel && !is_mosaic(stored_.pattern))) {
    format_.pattern = *options_.pattern;
  } else if (one_channel && !is_mosaic(stored_.pattern) && looks_like_mosaic(frame)) {
    log::warn(
        "{} looks like a Bayer mosaic, and is shown as mono. Give --bayer rggb, bggr, grbg or "
        "gbrg.",
        name_);
  }
  if (format_.channels() != stored_.channels()) three_channels_ = std::move(first);
  log_assumptions(given, named, format_, headerless, paths_.front());
}

std::vector<std::string> Sequence::frame_names() const {
  std::vector<std::string> names;
  if (count() != paths_.size()) return names;
  for (const std::filesystem::path& path : paths_) names.push_back(path.stem().string());
  return names;
}

std::vector<double> Sequence::timestamps() {
  std::vector<double> seconds;
  for (std::size_t index = 0; index < count(); ++index) {
    try {
      const std::size_t place = seek(index);
      const std::optional<Duration> stamp = open_->timestamp(place);
      if (!stamp) return {};
      seconds.push_back(std::chrono::duration<double>(*stamp).count());
    } catch (const Error&) {
      // A damaged file stands a period after the frame before it; reading it reports it.
      if (seconds.size() < 2) return {};
      seconds.push_back(2 * seconds.back() - seconds[seconds.size() - 2]);
    }
  }
  return seconds;
}

std::size_t Sequence::seek(std::size_t index) {
  const std::size_t file = std::ranges::upper_bound(ends_, index) - ends_.begin();
  if (file != open_index_) {
    std::unique_ptr<FrameFile> next = open_frame_file(paths_.at(file), options_);
    if (next->format() != stored_) {
      throw Error("{} is {}, and the first file is {}. Play them apart.", paths_[file].string(),
                  to_string(next->format()), to_string(stored_));
    }
    open_ = std::move(next);
    open_index_ = file;
  }
  const std::size_t place = index - (file == 0 ? 0 : ends_[file - 1]);
  if (place >= open_->count())
    throw Error("{} has shrunk since it was opened.", paths_[file].string());
  return place;
}

void Sequence::read(std::size_t index, std::uint8_t* out) {
  const std::size_t place = seek(index);
  if (three_channels_.empty()) return open_->read(place, out);
  open_->read(place, three_channels_.data());
  if (!has_equal_channels({three_channels_.data(), stored_})) {
    throw Error("{} is in colour, and the first file is not. Play them apart.",
                paths_[open_index_].string());
  }
  const std::size_t sample = stored_.group().bytes;
  for (std::size_t i = 0; i < stored_.size.area(); ++i)
    std::memcpy(out + i * sample, &three_channels_[3 * i * sample], sample);
}

}  // namespace stereoscope
