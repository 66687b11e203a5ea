#include <algorithm>
#include <deque>

#include "capture/frame_matching.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "mcap/compression.hpp"
#include "mcap/message_scan.hpp"
#include "recording/bag_topics.hpp"
#include "recording/camera_info.hpp"
#include "recording/replay_kinds.hpp"
#include "recording/ros_images.hpp"

namespace stereoscope {
namespace {

constexpr std::size_t stamp_bytes = 12;
constexpr double longest_period = 3600;
constexpr std::size_t max_camera_info_bytes = 1 << 16;
constexpr std::uint64_t latest_time = std::uint64_t{1} << 62;

struct BagFrame {
  const InputFile* file;
  mcap::MessagePlace place;
  std::int64_t stamp;
  std::int64_t logged;
};
using FrameClock = std::int64_t BagFrame::*;

struct ImageTopic {
  bool compressed = false;
  std::vector<BagFrame> frames;
};

/// rosbag2 can pack each message by itself.
bool is_packed_message(std::string_view data) { return data.starts_with("\x28\xB5\x2F\xFD"); }

std::string_view unpacked(std::string_view data, std::string& room) {
  return is_packed_message(data)
             ? mcap::decompress(mcap::Compression::zstd, data, mcap::max_data_bytes, room)
             : data;
}

template <typename Value>
std::vector<std::string> keys_of(const std::map<std::string, Value>& entries) {
  std::vector<std::string> keys;
  keys.reserve(entries.size());
  for (const auto& [key, value] : entries) keys.push_back(key);
  return keys;
}

/// The headers' stamps, unless drivers left them out or the eyes' clocks have nothing in common.
FrameClock clock_for(const std::vector<ImageTopic>& eyes) {
  std::int64_t latest_start = std::numeric_limits<std::int64_t>::min();
  std::int64_t earliest_end = std::numeric_limits<std::int64_t>::max();
  for (const ImageTopic& eye : eyes) {
    const auto [first, last] = std::ranges::minmax(eye.frames, {}, &BagFrame::stamp);
    if (first.stamp == last.stamp && eye.frames.size() > 1) return &BagFrame::logged;
    latest_start = std::max(latest_start, first.stamp);
    earliest_end = std::min(earliest_end, last.stamp);
  }
  return latest_start <= earliest_end ? &BagFrame::stamp : &BagFrame::logged;
}

class BagReplay final : public Replay {
 public:
  BagReplay(const std::string& name, const std::vector<std::filesystem::path>& paths,
            const ReplayOptions& options)
      : Replay(options.files) {
    for (const std::filesystem::path& path : paths) scan(files_.emplace_back(path));
    facts_.topics = choose_image_topics(keys_of(images_), options.topics, name);
    for (const std::string& topic : facts_.topics) eyes_.push_back(images_.at(topic));
    images_.clear();
    log::info("{}: showing {}", name, join(facts_.topics, " and "));
    pair_frames();
    find_calibration(name);
    open(name, matches_.size());
    facts_.length = Duration(frame(matches_.size() - 1, 0).*clock_ - frame(0, 0).*clock_);
  }

 private:
  void scan(const InputFile& file) {
    const std::string loss = mcap::scan_messages(
        file, [&](const mcap::ScannedMessage& message) { take(file, message); });
    if (!loss.empty()) log::warn("{} {}. Playing what remains.", file.name(), loss);
  }

  void take(const InputFile& file, const mcap::ScannedMessage& message) {
    const mcap::Topic& topic = message.topic;
    if (topic.encoding != "cdr") return;
    const auto start = [&](std::size_t bytes) {
      const std::string_view data = message.start(bytes);
      return is_packed_message(data) ? unpacked(message.start(mcap::max_data_bytes), rooms_[0])
                                     : data;
    };
    const bool compressed = topic.schema_name == ros::compressed_image_type;
    if (compressed || topic.schema_name == ros::image_type) {
      const BagFrame found{&file, message.place, ros::parse_time(start(stamp_bytes)),
                           static_cast<std::int64_t>(std::min(message.time, latest_time))};
      images_.try_emplace(topic.name, ImageTopic{compressed}).first->second.frames.push_back(found);
    } else if (topic.schema_name == ros::camera_info_type && !infos_.contains(topic.name)) {
      // Through the reader, which tests the chunk's checksum.
      if (message.place.length > max_camera_info_bytes) return;
      ros::CameraInfo info =
          ros::parse_camera_info(unpacked(readers_[0].read(file, message.place), rooms_[0]));
      if (info.k[0] != 0) infos_.emplace(topic.name, std::move(info));
    }
  }

  void pair_frames() {
    clock_ = clock_for(eyes_);
    std::vector<FrameLabels> labels;
    for (ImageTopic& eye : eyes_) {
      std::ranges::stable_sort(eye.frames, {}, clock_);
      FrameLabels& side =
          labels.emplace_back(FrameLabels{facts_.topics.at(labels.size()), eye.frames.size()});
      for (const BagFrame& each : eye.frames)
        side.seconds.push_back(static_cast<double>(each.*clock_ - eyes_[0].frames[0].*clock_) /
                               1e9);
    }
    if (eyes_.size() == max_eyes) {
      matches_ = match_frames(labels[0], labels[1]);
      info_.unpaired_frames = labels[0].count + labels[1].count - 2 * matches_.size();
    } else {
      for (std::size_t index = 0; index < labels[0].count; ++index) matches_.push_back({index, 0});
    }
    if (const double period = typical_gap(labels[0].seconds); period > 0 && period < longest_period)
      shared_.fps = 1 / period;
  }

  void find_calibration(const std::string& name) {
    if (std::ranges::any_of(facts_.topics, is_rectified_topic)) return;
    std::vector<std::string> topics;
    for (const std::string& image : facts_.topics)
      topics.push_back(camera_info_topic_for(image, keys_of(infos_)));
    if (std::ranges::count(topics, "") > 0 || (topics.size() == max_eyes && topics[0] == topics[1]))
      return log::info("{} has no CameraInfo that calibrates each eye. To rectify, give --calib.",
                       name);
    StoredCalibration calibration;
    for (const std::string& topic : topics)
      calibration.files.push_back(
          ros::to_calibration_file(infos_.at(topic), calibration.files.size()));
    shared_.calibration = std::make_shared<StoredCalibration>(std::move(calibration));

    const ros::CameraInfo& left = infos_.at(topics[0]);
    const auto [across, down] = left.binning;
    if (across > 1 || down > 1)
      shared_.options["binning"] = fmt::format("{},{}", std::max(across, 1U), std::max(down, 1U));
    if (const auto& region = left.region_height_width;
        region[0] > 0 && region != std::array{left.height, left.width})
      shared_.options["crop"] = fmt::format("{},{}", left.region_corner[0], left.region_corner[1]);
  }

  [[nodiscard]] const BagFrame& frame(std::size_t index, std::size_t eye) const {
    return eyes_.at(eye).frames.at(matches_.at(index).at(eye));
  }

  Loaded load(std::size_t index) override {
    Loaded pair{{index, TimePoint(Duration(std::max<std::int64_t>(frame(index, 0).*clock_, 0)))},
                shared_};
    for (std::size_t eye = 0; eye < eyes_.size(); ++eye) {
      const BagFrame& stored = frame(index, eye);
      const bool beside_left = stored.place.chunk != 0 && stored.file == frame(index, 0).file &&
                               stored.place.chunk == frame(index, 0).place.chunk;
      const std::string_view data = unpacked(
          readers_.at(beside_left ? 0 : eye).read(*stored.file, stored.place), messages_.at(eye));
      const RawView view = eyes_[eye].compressed
                               ? ros::to_frame(ros::parse_compressed_image(data), rooms_.at(eye))
                               : ros::to_frame(ros::parse_image(data), rooms_.at(eye));
      pair.setup.eyes.push_back({view.format, 0, facts_.topics[eye]});
      pair.pixels.at(eye) = view.data;
      pair.note.stamps.at(eye) = {matches_[index].at(eye), Duration(stored.stamp),
                                  TimePoint(Duration(stored.logged))};
      pair.note.skew = Duration(stored.*clock_ - frame(index, 0).*clock_);
    }
    return pair;
  }

  std::deque<InputFile> files_;
  std::map<std::string, ImageTopic> images_;
  std::map<std::string, ros::CameraInfo> infos_;  ///< Each topic's first that is calibrated.
  std::vector<ImageTopic> eyes_;
  FrameClock clock_ = &BagFrame::stamp;
  std::vector<Match> matches_;
  RecordingSetup shared_;

  std::array<mcap::MessageReader, max_eyes> readers_;
  std::array<std::string, max_eyes> messages_;
  std::array<std::string, max_eyes> rooms_;
};

}  // namespace

std::unique_ptr<Replay> open_bag(const std::string& name,
                                 const std::vector<std::filesystem::path>& paths,
                                 const ReplayOptions& options) {
  return std::make_unique<BagReplay>(name, paths, options);
}

}  // namespace stereoscope
