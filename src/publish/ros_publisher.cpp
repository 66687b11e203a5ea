#include "publish/ros_publisher.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <map>
#include <mutex>
#include <set>

#include "base/log.hpp"
#include "compute/pipeline/depth_stage.hpp"
#include "io/dds/ros_node.hpp"
#include "io/ros/camera_info.hpp"
#include "publish/ros_pair_messages.hpp"

namespace stereoscope {
namespace {

/// A topic that we publish. It has no writer where another node has the topic.
struct RosOutput {
  std::string name;
  dds::Writer* writer = nullptr;

  [[nodiscard]] bool is_wanted() const { return writer != nullptr && writer->has_readers(); }
};

/// The topics for one kind of pair.
struct RosOutputs {
  struct Eye {
    RosOutput grey;
    RosOutput colour;
    RosOutput info;
  };

  std::vector<Eye> eyes;
  RosOutput disparity;
  RosOutput cloud;
  bool unrectified = false;
};

/// A recording of topics has their names too.
bool is_live_ros(const SourceInfo& source) {
  return source.pairs == 0 && source.eyes.front().container.starts_with(ros::scheme);
}

class RosPublisher final : public Publisher {
 public:
  explicit RosPublisher(const PublisherSetup& setup)
      : space_(ros::name_in(setup.target, "to")),
        frame_id_(setup.options.publish.frame_id),
        deep_(setup.options.depth == 16),
        own_calibration_(!setup.options.calibration.empty()),
        node_(ros::Node::shared()) {
    if (is_live_ros(setup.source)) node_->wait_for_discovery();
    advertise(setup.source, false);
    log::info("publishing under {}{}/ in ROS {}", ros::scheme, space_, node_->place());
  }

  [[nodiscard]] Demand demand() const override {
    const std::shared_ptr<const RosOutputs> now = outputs();
    const bool pictures = std::ranges::any_of(now->eyes, [](const RosOutputs::Eye& eye) {
      return eye.grey.is_wanted() || eye.colour.is_wanted();
    });
    // Points are made as the cloud is written, which saves their way through memory.
    const bool depth = now->disparity.is_wanted() || (now->cloud.is_wanted() && !lacks_scale_);
    return {pictures, depth ? DepthOutput::disparity : DepthOutput::none};
  }

  bool send(const OutgoingPair& outgoing, const std::stop_token& /*stop*/) override {
    if (outgoing.source != source_ || outgoing.left_unrectified != outputs()->unrectified)
      advertise(*outgoing.source, outgoing.left_unrectified);
    source_ = outgoing.source;
    const std::shared_ptr<const RosOutputs> now = outputs();
    // First, as they are small, and their subscribers wait for them beside each image.
    for (std::size_t eye = 0; eye < now->eyes.size(); ++eye)
      send_info(now->eyes[eye].info, outgoing, eye);
    if (outgoing.pair.left.pixels == nullptr) return true;
    tell_of_pictures(outgoing);
    for (std::size_t eye = 0; eye < now->eyes.size(); ++eye) {
      const EyeImage& picture = outgoing.pair.eye(eye);
      const ros::Header header = header_for(outgoing, eye);
      const bool mono = source_->eyes.at(eye).format.pattern == Pattern::mono;
      if (const RosOutput& grey = now->eyes[eye].grey; grey.is_wanted())
        write(grey, ros::image_message(header, picture, true, deep_));
      if (const RosOutput& colour = now->eyes[eye].colour; colour.is_wanted())
        write(colour, ros::image_message(header, picture, mono, deep_));
    }
    return true;
  }

  void send_depth(const OutgoingPair& outgoing) override {
    const std::shared_ptr<const RosOutputs> now = outputs();
    const ros::Header header = header_for(outgoing, 0);
    const StereoPair& pair = outgoing.pair;
    if (now->disparity.is_wanted()) {
      tell_of_unit(pair.geometry);
      write(now->disparity, ros::disparity_message(header, pair));
    }
    if (!now->cloud.is_wanted()) return;
    try {
      check_depth(DepthOutput::points, pair.geometry, {pair.left.size, pair.right.size});
    } catch (const Error& refusal) {
      lacks_scale_ = true;
      return warn_once(fmt::format("{} is not published: {}", now->cloud.name, refusal.what()));
    }
    write(now->cloud, ros::cloud_message(header, pair));
  }

  void finish(const std::stop_token& /*stop*/) override {
    const TimePoint deadline = Clock::now() + std::chrono::milliseconds(500);
    for (const auto& [name, writer] : writers_) {
      if (writer) writer->wait_for_readers(deadline);
    }
  }

 private:
  [[nodiscard]] std::shared_ptr<const RosOutputs> outputs() const {
    const std::scoped_lock lock(mutex_);
    return outputs_;
  }

  void advertise(const SourceInfo& source, bool unrectified) {
    const auto output = [&](const std::string& name, std::string_view type) {
      return output_for({space_ + name, std::string(type)}, source);
    };
    const auto next = std::make_shared<RosOutputs>(RosOutputs{.unrectified = unrectified});
    const bool stereo = source.eyes.size() > 1;
    for (std::size_t eye = 0; eye < source.eyes.size(); ++eye) {
      const std::string side = stereo ? fmt::format("/{}", eye_name(eye)) : "";
      next->eyes.push_back(
          {output(side + (unrectified ? "/image_mono" : "/image_rect"), ros::image_type),
           output(side + (unrectified ? "/image_color" : "/image_rect_color"), ros::image_type),
           output(side + "/camera_info", ros::camera_info_type)});
    }
    if (stereo) {
      next->disparity = output("/disparity", ros::disparity_type);
      next->cloud = output("/points2", ros::cloud_type);
    }
    if (unrectified) {
      warn_once(
          "the calibration is not applied, so ROS gets image_mono and image_color in place of "
          "image_rect and image_rect_color");
    }
    lacks_scale_ = false;
    const std::scoped_lock lock(mutex_);
    outputs_ = next;
  }

  /// Writers last, so that their subscribers stay matched through a change of shape.
  RosOutput output_for(const dds::Topic& topic, const SourceInfo& source) {
    const int depth = topic.type == ros::cloud_type ? 2 : 4;
    const auto [known, is_new] = writers_.try_emplace(topic.name);
    if (is_new && !is_left_to_another(topic.name, source))
      known->second = node_->make_writer(topic, depth);
    return {topic.name, known->second.get()};
  }

  /// Beside a camera's driver, in its namespace, we add only what is missing.
  bool is_left_to_another(const std::string& topic, const SourceInfo& source) {
    if (!is_live_ros(source)) return false;
    if (std::ranges::count(source.eyes, std::string(ros::scheme) + topic, &EyeInfo::container) > 0)
      return true;
    if (node_->publishers_of(topic) == 0) return false;
    const bool is_info = topic.ends_with("/camera_info");
    if (!is_info || own_calibration_) {
      warn_once(
          fmt::format("{} is left to the node that publishes it already{}. To get ours, give "
                      "--to another namespace.",
                      topic, is_info ? ", and may not describe our pictures" : ""));
    }
    return true;
  }

  /// Each eye of a ROS source keeps its own. Otherwise both get the pair's, as ROS pairs by them.
  [[nodiscard]] ros::Header header_for(const OutgoingPair& outgoing, std::size_t eye) const {
    constexpr std::int64_t latest =
        std::int64_t{std::numeric_limits<std::int32_t>::max()} * 1'000'000'000;
    ros::Header header{outgoing.pair.time_ns.value_or(-1), frame_id_};
    if (is_live_ros(*outgoing.source)) header.time = outgoing.pair.eye(eye).time_ns;
    if (header.time < 0 || header.time > latest) header.time = outgoing.offered_ns;
    if (header.frame.empty()) header.frame = outgoing.source->eyes.at(eye).frame_id;
    if (header.frame.empty()) header.frame = ros::stereo_frame_id;
    return header;
  }

  void send_info(const RosOutput& output, const OutgoingPair& outgoing, std::size_t eye) {
    // A driver may announce its own late.
    if (!output.is_wanted() || is_left_to_another(output.name, *outgoing.source)) return;
    tell_of_unit(outgoing.pair.geometry);
    // P places the right camera in the left one's frame.
    const ros::Header header{header_for(outgoing, eye).time, header_for(outgoing, 0).frame};
    write(output,
          {{ros::serialize(header, ros::camera_info_of(outgoing.pair, eye))}, 0, [](char*) {}});
  }

  void write(const RosOutput& output, const ros::LargeMessage& message) {
    if (!output.writer->write(message.size(), [&](char* bytes) { message.fill(bytes); })) {
      warn_once(fmt::format("{} cannot send messages of {} MB. Use smaller frames.", output.name,
                            message.size() / 1'000'000));
    }
  }

  void tell_of_pictures(const OutgoingPair& outgoing) {
    if (!outgoing.left_unrectified && !outgoing.pair.geometry.rectified)
      warn_once("there is no calibration, so ROS gets the frames as rectified. Else give --calib.");
  }

  void tell_of_unit(const StereoGeometry& geometry) {
    if (!geometry.p2 || geometry.metres_per_unit) return;
    warn_once(
        "the calibration does not say the unit of its baseline, and ROS will read it as metres. "
        "Give --unit m, cm or mm, or a board's square as --unit 25mm.");
  }

  void warn_once(const std::string& warning) {
    if (const std::scoped_lock lock(mutex_); !warned_.insert(warning).second) return;
    log::write(log::Level::warning, warning);
  }

  std::string space_;
  std::string frame_id_;
  bool deep_;
  bool own_calibration_;
  std::shared_ptr<ros::Node> node_;
  std::atomic<bool> lacks_scale_ = false;

  // For the target's thread alone.
  std::map<std::string, std::unique_ptr<dds::Writer>> writers_;
  std::shared_ptr<const SourceInfo> source_;

  mutable std::mutex mutex_;
  std::shared_ptr<const RosOutputs> outputs_;
  std::set<std::string> warned_;
};

}  // namespace

bool is_ros_target(std::string_view target) { return target.starts_with(ros::scheme); }

std::unique_ptr<Publisher> open_ros_publisher(const PublisherSetup& setup) {
  return std::make_unique<RosPublisher>(setup);
}

}  // namespace stereoscope
