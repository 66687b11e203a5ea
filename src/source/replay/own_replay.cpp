#include <algorithm>

#include "base/log.hpp"
#include "base/text.hpp"
#include "io/damage.hpp"
#include "io/mcap/contents.hpp"
#include "io/mcap/walker.hpp"
#include "io/recording/attached_calibrations.hpp"
#include "io/recording/pair_times.hpp"
#include "io/ros/ros_images.hpp"
#include "source/replay/replay_kinds.hpp"

namespace stereoscope {
namespace {

struct PairMessages {
  std::string_view note;
  std::array<std::string_view, max_eyes> images;
};

/// Nothing unless the chunk holds one pair, and the channels that name its messages.
std::optional<PairMessages> messages_in(std::string_view records) {
  mcap::Topics topics;
  PairMessages messages;
  std::size_t notes = 0;
  mcap::for_each_record(records, [&](const mcap::Record& record, std::string_view body) {
    topics.add(record.opcode, body);
    if (record.opcode != mcap::Opcode::message) return;
    const mcap::Message message = mcap::parse_message(body);
    const mcap::Topic* topic = topics.find(message.channel);
    if (topic == nullptr) return;
    if (topic->name == note_topic && ++notes == 1) messages.note = message.data;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      if (topic->name == eye_topic(eye, "image_raw")) messages.images.at(eye) = message.data;
    }
  });
  return notes == 1 && !messages.images[0].empty() ? std::optional(messages) : std::nullopt;
}

/// The header cannot tell: it may be damaged, and a program that copies a file may keep it. But
/// such a program writes each channel once, so that its second chunk gives it away.
bool is_own_recording(const InputFile& file) {
  // Damage can leave a few messages outside any chunk.
  constexpr int most_loose_messages = 64;
  mcap::Walker walker(file);
  mcap::ChunkReader reader;
  int ours = 0;
  for (int loose = 0; loose < most_loose_messages && ours < 2;) {
    const std::optional<mcap::Record> record = walker.next();
    if (!record) break;
    if (record->opcode == mcap::Opcode::message) ++loose;
    if (record->opcode != mcap::Opcode::chunk) continue;
    try {
      if (!messages_in(reader.read_chunk(file, record->offset))) return false;
      ++ours;
    } catch (const Error& damage) {
      log::write(log::Level::debug, damage.what());
    }
  }
  return ours > 0;
}

class OwnReplay final : public Replay {
 public:
  OwnReplay(const std::filesystem::path& path, const FileOptions& overrides)
      : Replay(overrides),
        file_(path),
        contents_(file_),
        calibrations_(file_, contents_.attachments()) {
    open(file_.name(), contents_.chunks());
    facts_.version = recording_version;
    for (std::size_t eye = 0; eye < setup().eyes.size(); ++eye)
      facts_.topics.push_back(eye_topic(eye, "image_raw"));
    read_totals();
    find_true_rate();
    report();
  }

 private:
  void read_totals() {
    std::uint64_t written = 0;
    for (std::size_t index = contents_.chunks(); index-- > 0 && written == 0;) {
      log::try_quietly([&] {
        const LoadedPair last = load_without_calibration(index);
        facts_.last = last.note;
        if (!info_.fps) info_.fps = last.setup.fps;
        written = facts_.last.number + contents_.chunks() - index;
      });
    }
    facts_.length = facts_.last.time - note().time;
    facts_.unrecorded = facts_.last.unrecorded;
    for (const std::uint64_t offset : contents_.metadata()) {
      log::try_quietly([&] {
        mcap::Metadata totals = mcap::read_metadata(file_, offset);
        if (totals.name != totals_name) return;
        facts_.unrecorded = parse_number<std::uint64_t>(totals.entries[std::string(unrecorded_key)])
                                .value_or(facts_.unrecorded);
        written = parse_number<std::uint64_t>(totals.entries["pairs"]).value_or(written);
      });
    }
    facts_.lost = written - std::min<std::uint64_t>(written, contents_.chunks());
  }

  /// A recording may state its cameras' cap for their rate, or none. Pairs are read only in doubt.
  void find_true_rate() {
    const std::size_t pairs = contents_.chunks();
    if (facts_.last.cameras.empty() || facts_.length <= Duration()) return;
    const double mean = 1000 * static_cast<double>(pairs - 1) / to_milliseconds(facts_.length);
    if (info_.fps && rates_agree(*info_.fps, mean)) return;
    const std::size_t samples = std::min<std::size_t>(pairs, 10);
    const std::size_t first = (pairs - samples) / 2;
    RateMeter meter;
    for (std::size_t index = first; index < first + samples; ++index)
      log::try_quietly([&] { meter.add(load_without_calibration(index).note.time); });
    if (const std::optional<double> rate = meter.rate(info_.fps, 1)) info_.fps = rate;
  }

  void report() const {
    if (!contents_.loss().empty() || facts_.lost > 0) {
      log::warn("{} {}. Playing the {} pairs that remain{}.", file_.name(),
                contents_.loss().empty() ? "is damaged" : contents_.loss(), contents_.chunks(),
                facts_.lost > 0 ? fmt::format("; {} among them are lost", facts_.lost) : "");
    }
    if (facts_.unrecorded > 0) {
      log::warn("{} has gaps: {} pairs were left out because the disk was too slow", file_.name(),
                facts_.unrecorded);
    }
  }

  LoadedPair load(std::size_t index) override {
    LoadedPair pair = load_without_calibration(index);
    if (std::shared_ptr<const StoredCalibration>& named = pair.setup.calibration)
      named = calibrations_.find(*named, pair.note.calibration_number);
    return pair;
  }

  LoadedPair load_without_calibration(std::size_t index) {
    const std::optional<PairMessages> messages =
        messages_in(reader_.read_chunk(file_, contents_.chunk_offset(index)));
    if (!messages) throw DamageError("its chunk holds no pair");
    LoadedPair pair;
    try {
      std::tie(pair.note, pair.setup) = parse_note(ros::parse_string(messages->note));
    } catch (const NewerRecording& refusal) {
      if (info_.eyes.empty()) throw;
      throw Error("{}", refusal.what());
    }
    if (!info_.eyes.empty() && pair.setup.eyes.size() != setup().eyes.size())
      throw DamageError("it has another number of eyes than the first");
    for (std::size_t eye = 0; eye < pair.setup.eyes.size(); ++eye) {
      const RawView frame =
          ros::to_frame(ros::parse_image(messages->images.at(eye)), scratch_.at(eye));
      RawFormat& format = pair.setup.eyes[eye].format;
      format.size = frame.format.size;
      format.pattern = frame.format.pattern;
      check_format(format, "its image");
      if (format.frame_bytes() != frame.format.frame_bytes())
        throw DamageError("its note and its image differ in depth");
      pair.pixels.at(eye) = frame.data;
    }
    return pair;
  }

  InputFile file_;
  mcap::Contents contents_;
  AttachedCalibrations calibrations_;
  mcap::ChunkReader reader_;
  std::array<std::string, max_eyes> scratch_;
};

}  // namespace

std::unique_ptr<Replay> open_own_recording(const std::filesystem::path& path,
                                           const FileOptions& overrides) {
  if (!is_own_recording(InputFile(path))) return nullptr;
  return std::make_unique<OwnReplay>(path, overrides);
}

}  // namespace stereoscope
