#include "io/recording/recording_writer.hpp"

#include <algorithm>
#include <tuple>

#include "io/ros/camera_info.hpp"
#include "io/ros/ros_images.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

// Left to itself, the system keeps half a minute of writes in memory.
constexpr std::uint64_t bytes_between_syncs = 8 << 20;
constexpr Duration time_between_syncs = 250ms;
constexpr std::size_t largest_file_kept_twice = 1 << 20;

std::vector<mcap::Topic> topics_for(std::size_t eyes) {
  std::vector<mcap::Topic> topics{ros::make_topic(std::string(note_topic), ros::string_type)};
  for (std::size_t eye = 0; eye < eyes; ++eye) {
    topics.push_back(ros::make_topic(eye_topic(eye, "camera_info"), ros::camera_info_type));
    topics.push_back(ros::make_topic(eye_topic(eye, "image_raw"), ros::image_type));
  }
  return topics;
}

RawFormat unpadded(RawFormat format) {
  format.padded_stride = 0;
  return format;
}

}  // namespace

void HeldPair::copy(const FramePair& pair) {
  std::size_t bytes = 0;
  for (const EyeInfo& eye : setup->eyes) bytes += unpadded(eye.format).frame_bytes();
  if (pixels.size() != bytes) pixels = std::vector<std::uint8_t>(bytes);
  std::uint8_t* out = pixels.data();
  for (std::size_t eye = 0; eye < setup->eyes.size(); ++eye) {
    const RawView frame{pair.eyes.at(eye).view().data, setup->eyes[eye].format};
    const std::size_t row_bytes = frame.format.row_bytes();
    if (frame.format.stride() == row_bytes) {
      out = std::copy_n(frame.data, frame.format.frame_bytes(), out);
      continue;
    }
    for (int y = 0; y < frame.format.size.height; ++y)
      out = std::copy_n(frame.row(y), row_bytes, out);
  }
}

RawView HeldPair::view(std::size_t eye) const {
  const std::size_t offset = eye == 0 ? 0 : unpadded(setup->eyes[0].format).frame_bytes();
  return {pixels.data() + offset, unpadded(setup->eyes.at(eye).format)};
}

RecordingWriter::RecordingWriter(const std::filesystem::path& path, IfExists if_exists,
                                 std::size_t eyes, mcap::Compression compression)
    : file_(path, if_exists),
      writer_(file_, "ros2", "stereoscope", topics_for(eyes), compression) {}

bool RecordingWriter::ContentLess::operator()(const CalibrationPtr& a,
                                              const CalibrationPtr& b) const {
  if (a->maps != b->maps) return b->maps;
  return std::ranges::lexicographical_compare(
      a->files, b->files, [](const CalibrationFile& one, const CalibrationFile& other) {
        return std::tie(one.name, one.content) < std::tie(other.name, other.content);
      });
}

std::uint64_t RecordingWriter::number_of(const CalibrationPtr& calibration) {
  if (calibration != last_calibration_.first) {
    const auto [entry, is_new] = attached_.try_emplace(calibration, attached_.size());
    if (is_new) attach(*calibration, entry->second);
    last_calibration_ = {calibration, entry->second};
  }
  return last_calibration_.second;
}

void RecordingWriter::attach(const StoredCalibration& calibration, std::uint64_t number) {
  for (const CalibrationFile& file : calibration.files) {
    writer_.attach(time_, attachment_name(to_valid_utf8(file.name), number),
                   "application/octet-stream", file.content);
  }
}

void RecordingWriter::add(const HeldPair& pair, std::uint64_t unrecorded) {
  const RecordingSetup& setup = *pair.setup;
  time_ = pair.note.time.time_since_epoch().count();

  PairNote note = pair.note;
  note.number = pairs_;
  note.unrecorded = unrecorded;
  note.calibration_number = setup.calibration ? number_of(setup.calibration) : 0;
  const std::string note_message = ros::serialize(to_json(note, setup));
  std::vector<mcap::Payload> messages{{note_message}};
  std::array<std::string, max_eyes> infos;
  std::array<std::string, max_eyes> image_heads;
  for (std::size_t eye = 0; eye < setup.eyes.size(); ++eye) {
    // ROS's stereo nodes pair by equal stamps, so both eyes get the pair's.
    const ros::Header header{static_cast<std::int64_t>(time_), ros::stereo_frame_id};
    const ros::Image image = ros::to_image(pair.view(eye), words_.at(eye));
    infos.at(eye) = ros::serialize(header, setup.camera_infos.at(eye));
    image_heads.at(eye) = ros::serialize_head(header, image);
    messages.push_back({infos.at(eye)});
    messages.push_back({image_heads.at(eye), image.data});
  }
  writer_.add_chunk(time_, messages);
  file_.publish();
  ++pairs_;

  const TimePoint now = Clock::now();
  if (file_.size() - synced_bytes_ < bytes_between_syncs && now - synced_ < time_between_syncs)
    return;
  file_.start_sync();
  synced_bytes_ = file_.size();
  synced_ = now;
}

void RecordingWriter::finish(std::uint64_t unrecorded) {
  try {
    writer_.add_metadata(totals_name, {{"version", std::to_string(recording_version)},
                                       {"pairs", std::to_string(pairs_)},
                                       {std::string(unrecorded_key), std::to_string(unrecorded)}});
    // Every pair needs the calibration, so damage to the file's start must not take the only copy.
    const auto is_small = [](const CalibrationFile& file) {
      return file.content.size() <= largest_file_kept_twice;
    };
    for (const auto& [calibration, number] : attached_) {
      if (std::ranges::all_of(calibration->files, is_small)) attach(*calibration, number);
    }
    writer_.finish();
  } catch (const Error&) {
    writer_.finish_without_index();
    throw;
  }
  file_.sync();
}

}  // namespace stereoscope
