#include "source/replay/replay.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "io/bag/bag_file.hpp"
#include "io/bag/bag_parts.hpp"
#include "io/damage.hpp"
#include "io/frames/interleaved_format.hpp"
#include "source/replay/replay_kinds.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

bool has_same_calibration(const RecordingSetup& a, const RecordingSetup& b,
                          const std::vector<std::string>& keys) {
  const auto value = [](const RecordingSetup& setup, std::string_view name) {
    const auto found = setup.options.find(std::string(name));
    return found == setup.options.end() ? std::string() : found->second;
  };
  return a.calibration == b.calibration && a.region_shift == b.region_shift && a.turns == b.turns &&
         std::ranges::all_of(
             keys, [&](std::string_view name) { return value(a, name) == value(b, name); });
}

void apply_overrides(RawFormat& format, std::optional<Pattern> pattern, const RawOptions& raw) {
  if (format.pattern != Pattern::rgb && pattern != Pattern::rgb)
    format.pattern = pattern.value_or(format.pattern);
  if (format.bits == 8) return;
  if (raw.bits > 8 && raw.bits != format.bits) {
    format.bits = *raw.bits;
    format.white_level = 0;
  }
  if (raw.packing == Packing::msb || raw.packing == Packing::none) format.packing = *raw.packing;
}

}  // namespace

void Replay::open(const std::string& name, std::size_t pairs) {
  info_.pairs = pairs;
  info_.timed = true;
  Error first_failure("it has no chunk. Copy or record it again.");
  for (std::size_t index = 0;; ++index) {
    if (index == pairs) {
      throw Error({.option = first_failure.option()}, "{} holds no pair that can be played: {}",
                  name, first_failure.what());
    }
    try {
      LoadedPair first = load(index);
      next_setup_ = std::move(first.setup);
      note_ = std::move(first.note);
      break;
    } catch (const DamageError& damage) {
      if (index == 0) first_failure = Error("{}. Copy or record it again.", damage.what());
    } catch (const Error& failure) {
      if (index == 0) first_failure = failure;
    }
  }
  const RawOptions& raw = overrides_.raw;
  const bool both_eyes = next_setup_.eyes.size() == max_eyes;
  if (raw.size || raw.stride > 0 || raw.offset > 0 || (overrides_.split && both_eyes))
    log::warn("{} gives its own layout, so --size, --stride, --offset and --split do nothing",
              name);
  if (overrides_.split == Split::alternate && !both_eyes)
    throw UsageError({.option = "split"},
                     "with a recording, --split is side-by-side, top-bottom or columns");
  adopt_shape();
}

void Replay::adopt_shape() {
  setup_ = next_setup_;
  info_.eyes.clear();
  info_.buffer_bytes = 0;
  for (EyeInfo eye : setup_.eyes) {
    apply_overrides(eye.format, overrides_.raw.pattern, overrides_.raw);
    offsets_.at(info_.eyes.size()) = info_.buffer_bytes;
    info_.add_eye(eye);
  }
  if (overrides_.split && info_.eyes.size() == 1)
    info_.eyes = split_frame(info_.eyes.front(), *overrides_.split);
  if (info_.eyes.size() == max_eyes)
    apply_overrides(info_.eyes[1].format, overrides_.right_pattern, {});
  if (!info_.fps) info_.fps = setup_.fps;
}

void Replay::fill(std::size_t index, std::uint8_t* buffer) {
  LoadedPair pair = load(index);
  if (!have_same_frames(pair.setup.eyes, setup_.eyes) ||
      (!calibration_replaced_ && !has_same_calibration(pair.setup, setup_, calibration_keys_))) {
    next_setup_ = std::move(pair.setup);
    throw ShapeChanged();
  }
  for (std::size_t eye = 0; eye < setup_.eyes.size(); ++eye)
    std::copy_n(pair.pixels.at(eye), setup_.eyes[eye].format.frame_bytes(),
                buffer + offsets_.at(eye));
  if (overrides_.split == Split::columns && setup_.eyes.size() == 1)
    separate_columns(setup_.eyes[0].format, buffer);
  note_ = std::move(pair.note);
}

void Replay::label(FramePair& pair) const {
  pair.own_time = note_.time.time_since_epoch();
  pair.skew = note_.skew;
  for (std::size_t eye = 0; eye < max_eyes; ++eye)
    pair.eyes.at(eye).stamp = note_.stamps.at(std::min(eye, setup_.eyes.size() - 1));
}

bool is_recording(const std::string& source) { return !find_bag_parts(source).empty(); }

std::unique_ptr<Replay> open_recording(const std::string& source, const ReplayOptions& options) {
  const ErrorScope errors(ErrorKind::input);
  std::vector<fs::path> paths = find_bag_parts(source);
  if (paths.empty()) paths.emplace_back(source);
  const std::vector own_topics{eye_topic(0, "image_raw"), eye_topic(1, "image_raw")};
  try {
    if ((options.topics.empty() || options.topics == own_topics) && may_be_mcap(paths.front())) {
      std::unique_ptr<Replay> own = open_own_recording(paths.at(0), options.files);
      if (own && paths.size() > 1)
        throw Error("{} holds {} recordings. Name one of them.", source, paths.size());
      if (own) return own;
    }
  } catch (const NewerRecording& refusal) {
    throw Error("cannot play {}: {}", source, refusal.what());
  }
  return open_bag(source, paths, options);
}

}  // namespace stereoscope
