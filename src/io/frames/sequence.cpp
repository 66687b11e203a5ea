#include "io/frames/sequence.hpp"

#include <algorithm>
#include <cstring>
#include <exception>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/file_list.hpp"
#include "io/frames/format_choice.hpp"
#include "io/frames/headerless_error.hpp"
#include "io/frames/interleaved_format.hpp"
#include "io/frames/name_times.hpp"
#include "io/frames/rescale_levels.hpp"
#include "io/frames/upright.hpp"

namespace stereoscope {
namespace {

std::string without_digits(const std::filesystem::path& path) {
  std::string name = path.filename().string();
  std::erase_if(name, is_digit);
  return name;
}

/// A damaged file stands a period after the frame before it, so that it keeps its place.
std::vector<Duration> with_holes_filled(const std::vector<std::optional<Duration>>& stamps) {
  std::vector<Duration> times;
  auto next = stamps.begin();
  for (auto stamp = stamps.begin(); stamp != stamps.end(); ++stamp) {
    next = std::find_if(std::max(next, stamp), stamps.end(),
                        [](const auto& each) { return each.has_value(); });
    if (*stamp || times.empty()) {
      if (next == stamps.end()) return {};
      const bool has_step = !*stamp && next + 1 != stamps.end() && next[1] > *next;
      times.push_back(**next - (has_step
                                    ? std::min<Duration>(*next[1] - **next, std::chrono::hours(1))
                                    : Duration()));
      continue;
    }
    const Duration last = times.back();
    const Duration period = times.size() > 1 ? last - times[times.size() - 2] : Duration();
    const Duration guess = last + std::clamp<Duration>(period, {}, std::chrono::hours(1));
    times.push_back(next == stamps.end() || guess < **next ? guess : last + (**next - last) / 2);
  }
  return times;
}

void log_file_warnings(const FrameFile& file, const std::string& name) {
  for (const std::string& warning : file.open_warnings()) log::warn("{}: {}", name, warning);
  if (file.leftover_bytes() > 0) {
    log::warn("{}: the last {} bytes, after frame {}, are not a whole frame and are not shown",
              name, file.leftover_bytes(), file.count());
  }
}

}  // namespace

Sequence::Sequence(std::string source, const RawOptions& given, SharedFrames shared)
    : name_(std::move(source)), given_(given), shared_(shared), paths_(list_frame_files(name_)) {
  try {
    adopt_format(open_first_readable());
  } catch (const HeaderlessError& refusal) {
    throw refusal.with_guesses();
  }
  index_files();
  check_depth();
}

void Sequence::check_depth() {
  if (format_.bits == 8) return;
  // A recording may start in the dark.
  std::vector<std::uint8_t> brightest;
  int largest = -1;
  for (const std::size_t index :
       std::set<std::size_t>{files_[first_file_].first, count() / 2, count() - 1}) {
    try {
      if (format_of(index) != format_) continue;
      std::vector<std::uint8_t> frame(format_.used_bytes());
      read(index, frame.data());
      if (const int found = largest_sample({frame.data(), format_}); found > largest) {
        largest = found;
        brightest = std::move(frame);
      }
    } catch (const Error& damage) {
      log::debug("{}", damage.what());
    }
  }
  if (largest >= 0)
    warn_of_wrong_depth({brightest.data(), format_}, given_.bits || first_named_.bits, name_);
}

std::vector<std::uint8_t> Sequence::open_first_readable() {
  // When many fail, the options are at fault and not the files.
  constexpr int most_failures = 4;
  int failures = 0;
  std::exception_ptr first_failure;
  for (; first_file_ < paths_.size() && failures < most_failures; ++first_file_) {
    const std::filesystem::path& path = paths_[first_file_];
    try {
      first_named_ = options_in_name(path.filename().string());
      open_ = open_frame_file(path, with_defaults(given_, first_named_), shared_.track);
      open_index_ = first_file_;
      stored_ = open_->format();
      std::vector<std::uint8_t> first(stored_.used_bytes());
      open_->read(open_->first_whole(), first.data());
      return first;
    } catch (const Error&) {
      std::error_code ignored;
      const bool empty = std::filesystem::file_size(path, ignored) == 0;
      if (!first_failure || (!empty && failures == 0)) first_failure = std::current_exception();
      failures += empty ? 0 : 1;
    }
  }
  std::rethrow_exception(first_failure);
}

RawFormat Sequence::unturned_format(const RawFormat& stored, const RawOptions& named) const {
  RawOptions depth = given_;
  if (!depth.bits && stored.bits == 16 && stored.white_level == 0) depth.bits = named.bits;
  RawFormat format = container_ == headerless_container ? stored : with_depth(stored, depth, name_);
  if (given_.pattern) {
    format.pattern = *given_.pattern;
  } else if (named.pattern && named.pattern != Pattern::rgb && !is_mosaic(stored.pattern) &&
             (one_channel_ || stored.pattern == Pattern::mono)) {
    format.pattern = *named.pattern;
  }
  return format;
}

void Sequence::adopt_format(std::vector<std::uint8_t> first) {
  container_ = open_->container();
  levels_ = open_->levels();
  layout_ = upright_layout(open_->layout(), open_->orientation(0));
  if (shared_.as_stated && layout_.split == Split::columns) shared_.in_columns = true;
  const bool headerless = container_ == headerless_container;
  if (headerless) {
    const std::filesystem::path& path = paths_[first_file_];
    if (!given_.pattern && !first_named_.pattern && !shared_.in_columns) refuse_other_colours(path);
    warn_if_sheared(InputFile(path), with_defaults(given_, first_named_), {first.data(), stored_});
  }
  if (shared_.in_columns) separate_columns(stored_, first.data());
  one_channel_ = stored_.pattern != Pattern::rgb || has_equal_channels({first.data(), stored_});
  open_format_ = unturned_format(stored_, first_named_);

  RawView frame{first.data(), open_format_};
  frame.format.pattern = stored_.pattern;
  const bool bits_known = given_.bits || first_named_.bits;
  if (headerless && !bits_known && frame.format.bits == 8 && looks_like_words(frame)) {
    throw HeaderlessError(paths_[first_file_], with_defaults(given_, first_named_),
                          Error({.option = "bits"},
                                "{} does not say its depth, and its bytes look like "
                                "16-bit words. Give --bits 10 to 16, or --bits 8 if they are not.",
                                name_));
  }
  if (given_.pattern &&
      (given_.pattern == Pattern::rgb ? stored_.pattern != Pattern::rgb : !one_channel_)) {
    throw Error({.option = "bayer"},
                "{} is {}, so it cannot be {}. Leave out --bayer and --pixel-format.", name_,
                one_channel_ ? "not in colour" : "already in colour", name_of(*given_.pattern));
  }
  if (!given_.pattern && !first_named_.pattern && one_channel_ && !is_mosaic(stored_.pattern))
    warn_if_mosaic(frame, name_);
  log_assumptions(given_, first_named_, open_format_, headerless, paths_[first_file_]);
  format_ = upright_format(open_format_, orientation(0));
}

RawOptions Sequence::named_options(std::size_t file) const {
  const RawOptions named = options_in_name(paths_[file].filename().string());
  // After raw7 and raw9, raw10 is a frame's number.
  const bool is_counter = named.bits && !first_named_.bits &&
                          without_digits(paths_[file]) == without_digits(paths_[first_file_]);
  return is_counter ? first_named_ : with_defaults(named, first_named_);
}

void Sequence::index_files() {
  std::vector<std::optional<Duration>> stamps;
  bool stamped = true;
  std::vector<std::string> failures;
  RawOptions overruling = given_;
  if (shared_.two_patterns) overruling.pattern.reset();
  for (const std::filesystem::path& path : paths_) {
    const std::size_t index = files_.size();
    const RawOptions named = named_options(index);
    if (overrules_difference(overruling, first_named_, named)) {
      log::warn("{} names another format than {}, but the options give both the same",
                path.string(), paths_[first_file_].filename().string());
      overruling = {};
    }
    FileSpan& span = files_.emplace_back(FileSpan{frame_name(path), index == 0 ? 0 : count()});
    try {
      const std::unique_ptr<FrameFile> other =
          index == first_file_ ? nullptr
                               : open_frame_file(path, with_defaults(given_, named), shared_.track);
      const FrameFile& file = other ? *other : *open_;
      log_file_warnings(file, path.string());
      span.count = file.count();
      span.cut_short = file.leftover_bytes() > 0;
      stamped = stamped && file.timestamp(0);
      for (std::size_t i = 0; stamped && i < span.count; ++i) stamps.push_back(file.timestamp(i));
    } catch (const Error& failure) {
      // It keeps its place, so that the rest stay paired; reading it reports it.
      span.readable = false;
      failures.emplace_back(failure.what());
    }
    if (stamped) stamps.resize(count());
  }
  // Here it stands for an unknown number of frames, and may never be read.
  if (count() > files_.size()) {
    for (const std::string& failure : failures) log::warn("{}", failure);
  }
  if (!stamped) stamps.clear();
  find_times(stamps);
}

void Sequence::find_times(const std::vector<std::optional<Duration>>& stamps) {
  times_ = with_holes_filled(stamps);
  // Some recorders write one value, often zero, for every frame.
  if (times_.size() > 1 && std::ranges::count(times_, times_.front()) == std::ssize(times_))
    times_.clear();
  if (const auto named = times_.empty() ? times_in_names(frame_names()) : std::nullopt) {
    times_ = with_holes_filled(named->times);
    if (!named->assumed_unit.empty())
      log::info("{}: assuming that its names are times in {}", name_, named->assumed_unit);
  }
  if (const auto fall = std::ranges::is_sorted_until(times_); fall != times_.end()) {
    log::warn("{}: its timestamps go back at frame {}, so they are not used", name_,
              fall - times_.begin());
    times_.clear();
  }
}

std::vector<std::string> Sequence::frame_names() const {
  if (count() != files_.size()) return {};
  return transformed(files_, &FileSpan::name);
}

const std::filesystem::path& Sequence::path_of(std::size_t index) const {
  const auto after = std::ranges::upper_bound(files_, index, {}, &FileSpan::first);
  return paths_.at(static_cast<std::size_t>(after - files_.begin()) - 1);
}

void Sequence::open(std::size_t file) {
  const std::string path = paths_.at(file).string();
  const RawOptions named = named_options(file);
  std::unique_ptr<FrameFile> next =
      open_frame_file(path, with_defaults(given_, named), shared_.track);
  const auto refuse = [&](const std::string& found) {
    throw Error("{} is {}, and the first file is {}. Play them apart.", path, found,
                to_string(stored_));
  };
  if (const auto size = next->encoded_size(); size && size != stored_.size)
    refuse(to_string(*size));
  const RawFormat stored = next->format();
  const bool by_name = container_ == headerless_container && next->container() == container_;
  if (stored != stored_ && !by_name) refuse(to_string(stored));
  if (upright_layout(next->layout(), next->orientation(0)) != layout_)
    throw Error("{} holds the eyes in another way than the first file. Play them apart.", path);
  open_format_ = unturned_format(stored, named);
  open_ = std::move(next);
  open_index_ = file;
}

std::size_t Sequence::seek(std::size_t index) {
  const std::size_t file =
      std::ranges::upper_bound(files_, index, {}, &FileSpan::first) - files_.begin() - 1;
  if (file != open_index_) open(file);
  const std::size_t place = index - files_[file].first;
  if (place >= open_->count())
    throw Error("{} has shrunk since it was opened.", paths_[file].string());
  return place;
}

int Sequence::orientation(std::size_t place) {
  const int tag = open_->orientation(place);
  if (tag != 1 && logged_orientations_.insert(tag).second) {
    log::info("{}: turning it as its orientation tag ({}) says, before any --flip or --rotate",
              paths_[open_index_].string(), tag);
  }
  return tag;
}

RawFormat Sequence::format_of(std::size_t index, std::optional<Pattern> pattern) {
  const std::size_t place = seek(index);
  RawFormat format = open_format_;
  format.pattern = pattern.value_or(format.pattern);
  return upright_format(format, orientation(place));
}

void Sequence::read_unturned(std::size_t place, std::uint8_t* out) {
  if (open_format_.channels() == open_->format().channels()) {
    open_->read(place, out);
    // A camera may change its black level with its gain.
    const std::optional<FileLevels> own = open_->levels();
    if (!own || !levels_ || (own->black == levels_->black && own->white == levels_->white)) return;
    for (std::size_t i = 0; i + 1 < open_format_.used_bytes(); i += 2)
      rescale_levels(out + i, *own, *levels_);
    return;
  }
  three_channels_.resize(stored_.used_bytes());
  open_->read(place, three_channels_.data());
  if (!has_equal_channels({three_channels_.data(), stored_})) {
    throw Error("{} is in colour, and the first file is not. Play them apart.",
                paths_[open_index_].string());
  }
  const std::size_t sample = stored_.group().bytes;
  for (std::size_t i = 0; i < stored_.size.area(); ++i)
    std::memcpy(out + i * sample, &three_channels_[3 * i * sample], sample);
}

void Sequence::read(std::size_t index, std::uint8_t* out) {
  const std::size_t place = seek(index);
  const int tag = orientation(place);
  if (tag == 1) {
    read_unturned(place, out);
  } else {
    unturned_.resize(open_format_.used_bytes());
    read_unturned(place, unturned_.data());
    turn_upright({unturned_.data(), open_format_}, tag, out);
  }
  if (shared_.in_columns) separate_columns(upright_format(open_format_, tag), out);

  // Some cameras write every frame with the same flaw.
  constexpr std::size_t most_warnings = 10;
  const std::string warning = open_->read_warning();
  if (warning.empty() || warned_files_.size() == most_warnings) return;
  if (warned_files_.insert(open_index_).second) {
    log::warn("{}{}", warning,
              warned_files_.size() == most_warnings ? ". Further such files are not named" : "");
  }
}

}  // namespace stereoscope
