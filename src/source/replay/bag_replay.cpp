#include <algorithm>

#include "base/log.hpp"
#include "base/text.hpp"
#include "io/damage.hpp"
#include "io/mcap/compression.hpp"
#include "io/ros/bag_topics.hpp"
#include "io/ros/ros_images.hpp"
#include "source/replay/bag_calibration.hpp"
#include "source/replay/replay_kinds.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t stamp_bytes = 12;
constexpr std::size_t transform_bytes = 60;
constexpr std::size_t image_head_bytes = 1 << 13;
constexpr std::size_t max_camera_info_bytes = 1 << 16;
constexpr std::size_t max_images = 8'000'000;
constexpr std::size_t max_camera_infos = 200'000;

/// Not an Error, which a scan takes for damage and passes over.
class LimitExceeded : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// rosbag2 can pack each message by itself.
bool is_packed_message(std::string_view data, ros::Serialization form) {
  return form == ros::Serialization::cdr && data.starts_with(mcap::zstd_magic);
}

std::string_view unpacked(std::string_view data, ros::Serialization form, std::size_t limit,
                          std::string& scratch) {
  return is_packed_message(data, form)
             ? mcap::decompress(mcap::Compression::zstd, data, limit, scratch)
             : data;
}

/// Its fields say how long it is, and whether it is worth unpacking.
std::string_view unpacked_image(std::string_view data, const ImageTopic& topic,
                                std::string& scratch) {
  if (!is_packed_message(data, topic.form)) return data;
  constexpr std::size_t most_padding = 64;
  const std::size_t length =
      ros::image_message_bytes(mcap::zstd_start(data, image_head_bytes, scratch), topic.compressed);
  if (length > mcap::max_data_bytes)
    throw DamageError("an image passes the limit of {} MiB", mcap::max_data_bytes >> 20);
  return unpacked(data, topic.form, length + most_padding, scratch);
}

class BagReplay final : public Replay {
 public:
  BagReplay(const std::string& name, const std::vector<std::filesystem::path>& paths,
            const ReplayOptions& options)
      : Replay(options.files) {
    for (const std::filesystem::path& path : paths) scan(path, paths.size() == 1);
    std::vector<std::string> present;
    for (const auto& [topic, images] : images_) present.push_back(topic);
    facts_.topics = choose_image_topics(present, options.topics, name);
    for (const std::string& topic : facts_.topics) eyes_.push_back(images_.at(topic));
    images_.clear();
    log::info("{}: showing {}", name, join(facts_.topics, " and "));
    const bool by_stamps = order_by_time(eyes_);
    pair_frames();
    calibration_.choose_for(eyes_, by_stamps, name);
    open(name, matches_.size());
    facts_.length = Duration(frame(matches_.size() - 1, 0).stamp - frame(0, 0).stamp);
  }

 private:
  /// One part that cannot be read does not keep the others from playing.
  void scan(const std::filesystem::path& path, bool is_only_part) {
    try {
      BagFile& file = *files_.emplace_back(open_bag_file(path));
      const std::string loss =
          file.scan([&](const mcap::ScannedMessage& message) { take(file, message); }).describe();
      damaged_ = damaged_ || !loss.empty();
      if (!loss.empty()) log::warn("{} {}. Playing what remains.", path.string(), loss);
    } catch (const LimitExceeded& limit) {
      throw Error("{} passes the limit of {} in a bag. Split it, and name one part.", path.string(),
                  limit.what());
    } catch (const DamageError& damage) {
      const std::string cause =
          fmt::format("{} cannot be read as a bag ({})", path.string(), damage.what());
      if (is_only_part) throw Error("{}. Check that it is one, and copy it again.", cause);
      damaged_ = true;
      log::warn("{}. Playing the other parts.", cause);
    }
  }

  /// Up to so many of its first bytes, unpacked and unchecked.
  std::string_view start_of(const mcap::ScannedMessage& message, ros::Serialization form,
                            std::size_t bytes) {
    const std::string_view data = message.start(bytes);
    if (!is_packed_message(data, form)) return data;
    return mcap::zstd_start(message.start(bytes + mcap::zstd_start_slack), bytes, scratch_[0]);
  }

  void take(BagFile& file, const mcap::ScannedMessage& message) {
    if (Clock::now() > slow_from_) {
      log::info("reading every message's stamp, which takes a while in a large or packed bag");
      slow_from_ = TimePoint::max();
    }
    const mcap::Topic& topic = message.topic;
    const std::optional<ros::Serialization> form = ros::serialization_of(topic);
    if (!form) return;
    const auto logged = static_cast<std::int64_t>(
        std::min<std::uint64_t>(message.time, latest_recorded_time.count()));
    const bool compressed = ros::has_type(topic, ros::compressed_image_type);
    if (compressed || ros::has_type(topic, ros::image_type)) {
      if (++images_seen_ > max_images) throw LimitExceeded(fmt::format("{} images", max_images));
      const BagFrame found{&file, message.place,
                           ros::parse_time(start_of(message, *form, stamp_bytes), *form), logged};
      images_.try_emplace(topic.name, ImageTopic{topic.name, compressed, *form})
          .first->second.frames.push_back(found);
    } else if (ros::has_type(topic, ros::camera_info_type)) {
      take_camera_info(file, message, *form, logged);
    } else if (ros::has_type(topic, ros::transform_type) && contains(topic.name, "/tf/")) {
      calibration_.add_position(
          topic.name, ros::parse_translation(start_of(message, *form, transform_bytes), *form));
    }
  }

  void take_camera_info(BagFile& file, const mcap::ScannedMessage& message, ros::Serialization form,
                        std::int64_t logged) {
    const std::string& topic = message.topic.name;
    if (message.place.length > max_camera_info_bytes ||
        !calibration_.is_change(
            topic, ros::parse_camera_info(start_of(message, form, max_camera_info_bytes), form)))
      return;
    if (calibration_.added() == max_camera_infos)
      throw LimitExceeded(fmt::format("{} changes of CameraInfo", max_camera_infos));
    // Again through the reader, which tests the chunk's checksum.
    const std::string_view data =
        unpacked(readers_[0].read(file, message.place), form, max_camera_info_bytes, scratch_[0]);
    calibration_.add(topic, ros::parse_camera_info(data, form), ros::parse_time(data, form),
                     logged);
  }

  void pair_frames() {
    const std::int64_t origin = eyes_[0].frames[0].stamp;
    FrameLabels left = labels_of(eyes_[0], origin);
    left.damaged = damaged_;
    if (eyes_.size() == max_eyes) {
      const FrameLabels right = labels_of(eyes_[1], origin);
      double ahead = 0;
      matches_ = match_frames(left, right, &ahead);
      right_clock_ahead_ = from_milliseconds(1000 * ahead);
      info_.unpaired_frames = left.count + right.count - 2 * matches_.size();
    } else {
      for (std::size_t index = 0; index < left.count; ++index) matches_.push_back({index, 0});
    }
    fps_ = frame_rate(left.seconds);
  }

  [[nodiscard]] const BagFrame& frame(std::size_t index, std::size_t eye) const {
    return eyes_.at(eye).frames.at(matches_.at(index).at(eye));
  }

  RawView read_frame(std::size_t index, std::size_t eye) {
    const BagFrame& stored = frame(index, eye);
    const BagFrame& left = frame(index, 0);
    const bool beside_left = stored.place.chunk != 0 && stored.file == left.file &&
                             stored.place.chunk == left.place.chunk;
    const ImageTopic& topic = eyes_[eye];
    const std::string_view data =
        unpacked_image(readers_.at(beside_left ? 0 : eye).read(*stored.file, stored.place), topic,
                       messages_.at(eye));
    if (!topic.compressed)
      return ros::to_frame(ros::parse_image(data, topic.form), scratch_.at(eye));
    std::string warning;
    const RawView view =
        ros::to_frame(ros::parse_compressed_image(data, topic.form), scratch_.at(eye), &warning);
    if (!warning.empty() && !std::exchange(warned_of_pictures_.at(eye), true))
      log::warn("{}, pair {} and perhaps later ones: {}", topic.name, index, warning);
    return view;
  }

  LoadedPair load(std::size_t index) override {
    const std::int64_t time = frame(index, 0).stamp;
    LoadedPair pair{{index, TimePoint(Duration(std::max<std::int64_t>(time, 0)))}, {.fps = fps_}};
    std::vector<std::int64_t> stamps;
    for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
      const BagFrame& stored = frame(index, eye);
      const RawView view = read_frame(index, eye);
      pair.setup.eyes.push_back({view.format, 0, facts_.topics[eye]});
      pair.pixels.at(eye) = view.data;
      pair.note.stamps.at(eye) = {matches_[index].at(eye), Duration(stored.stamp),
                                  TimePoint(Duration(stored.logged))};
      stamps.push_back(stored.stamp);
    }
    pair.note.skew = Duration(stamps.back() - time) - right_clock_ahead_;
    pair.setup.calibration = calibration_.at(stamps);
    return pair;
  }

  std::vector<std::unique_ptr<BagFile>> files_;
  std::map<std::string, ImageTopic> images_;
  std::size_t images_seen_ = 0;
  bool damaged_ = false;
  TimePoint slow_from_ = Clock::now() + std::chrono::seconds(3);
  BagCalibration calibration_;
  std::vector<ImageTopic> eyes_;
  std::vector<Match> matches_;
  Duration right_clock_ahead_{};
  std::optional<double> fps_;

  std::array<BagReader, max_eyes> readers_;
  std::array<std::string, max_eyes> messages_;
  std::array<std::string, max_eyes> scratch_;
  std::array<bool, max_eyes> warned_of_pictures_{};
};

}  // namespace

std::unique_ptr<Replay> open_bag(const std::string& name,
                                 const std::vector<std::filesystem::path>& paths,
                                 const ReplayOptions& options) {
  return std::make_unique<BagReplay>(name, paths, options);
}

}  // namespace stereoscope
