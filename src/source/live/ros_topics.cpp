#include "source/live/ros_topics.hpp"

#include <algorithm>
#include <thread>

#include "base/log.hpp"
#include "base/optional_parts.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "io/ros/bag_topics.hpp"
#include "source/live/ros_feed.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;
using RosTopics = std::vector<dds::Topic>;

constexpr Duration wait_for_publisher = 10s;
constexpr Duration wait_for_first_image = 20s;
/// A node that misses our first call is heard when it next announces itself.
constexpr Duration announcement_period = 3300ms;

class RosCamera final : public Camera {
 public:
  explicit RosCamera(std::shared_ptr<RosFeed> feed) : feed_(std::move(feed)) {}

  [[nodiscard]] std::string identity() const override { return feed_->state().name; }
  CameraState configure(const CameraSettings& /*settings*/) override { return feed_->state(); }
  void start(FramePool& /*pool*/) override {}
  void stop() override {}
  Grab next(FramePool& pool, TimePoint deadline) override {
    const Grab::Result result = feed_->receive(deadline);
    return result == Grab::Result::frame ? feed_->take(pool) : Grab{result};
  }
  void fire_trigger() override {}
  [[nodiscard]] std::string remedy_for_damage() const override { return feed_->damage(); }
  [[nodiscard]] bool may_fall_silent() const override { return true; }

 private:
  std::shared_ptr<RosFeed> feed_;
};

/// The topic of this name, or else its compressed copy.
std::optional<dds::Topic> topic_named(const std::string& name, const RosTopics& present) {
  for (const std::string& each : {name, name + "/compressed"}) {
    const auto found = std::ranges::find(present, each, &dds::Topic::name);
    if (found != present.end()) return *found;
  }
  return std::nullopt;
}

std::vector<std::string> topics_under(const std::string& space, const RosTopics& present) {
  std::vector<std::string> names = transformed(present, &dds::Topic::name);
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(space + '/'); });
  return names;
}

/// A namespace's two eyes, or its only camera.
std::vector<std::string> eyes_under(const std::string& space, const ros::Node& node,
                                    const std::vector<std::string>& wanted) {
  node.wait_for_discovery();
  const auto choose = [&] {
    return choose_image_topics(topics_under(space, node.image_topics()), wanted,
                               fmt::format("{}{}", ros::scheme, space.empty() ? "/" : space));
  };
  std::vector<std::string> chosen = choose();
  if (chosen.size() > 1 || !wanted.empty()) return chosen;
  // The other eye may have a node of its own.
  std::this_thread::sleep_for(announcement_period);
  return choose();
}

[[noreturn]] void refuse_unpublished(const std::string& name, const ros::Node& node) {
  const ErrorFields fields{.option = "sources"};
  const std::string url = fmt::format("{}{}", ros::scheme, name.empty() ? "/" : name);
  const std::vector<std::string> images = transformed(node.image_topics(), &dds::Topic::name);
  if (!images.empty()) {
    throw Error(fields, "nothing publishes images on {} in ROS {}. Name one or two of: {}.", url,
                node.place(), join(images, ", "));
  }
  throw Error(fields,
              "nothing publishes images on {} in ROS {}, nor on any other topic. Start the "
              "camera's node, and check ROS_DOMAIN_ID and the firewall.",
              url, node.place());
}

RosTopics wait_for_topics(std::vector<std::string> names, const ros::Node& node,
                          const std::vector<std::string>& wanted) {
  const TimePoint start = Clock::now();
  for (bool told = false;; std::this_thread::sleep_for(20ms)) {
    const RosTopics present = node.image_topics();
    RosTopics found;
    for (const std::string& name : names) {
      const std::optional<dds::Topic> topic = topic_named(name, present);
      // The raw topic may yet be announced after its compressed copy.
      if (!topic || (topic->name != name && Clock::now() - start < 1s)) break;
      found.push_back(*topic);
    }
    if (found.size() == names.size()) return found;
    if (Clock::now() - start > wait_for_publisher) refuse_unpublished(names[found.size()], node);
    if (names.size() == 1 && !topic_named(names[0], present) &&
        !topics_under(names[0], present).empty()) {
      names = eyes_under(names[0], node, wanted);
    } else if (Clock::now() - start > 2s && !std::exchange(told, true)) {
      log::info("waiting for {}{} in ROS {}", ros::scheme, names[found.size()], node.place());
    }
  }
}

/// All together, because a publisher may wait until each of its topics has a subscriber.
void wait_for_images(const std::vector<std::shared_ptr<RosFeed>>& feeds) {
  const TimePoint deadline = Clock::now() + wait_for_first_image;
  for (const RosFeed* silent = feeds[0].get(); silent != nullptr;) {
    if (silent->lacks_encoding()) {
      throw Error({.option = "sources"}, "{}: {}. Choose another topic.", silent->state().name,
                  silent->damage());
    }
    if (Clock::now() > deadline && !silent->damage().empty())
      throw Error("{} gave no whole image: {}.", silent->state().name, silent->damage());
    if (Clock::now() > deadline) {
      throw Error(
          "{} has a publisher, but no image came. Check that its camera runs. If that node is in a "
          "container or is another user's, set FASTDDS_BUILTIN_TRANSPORTS=UDPv4.",
          silent->state().name);
    }
    silent = nullptr;
    for (const std::shared_ptr<RosFeed>& feed : feeds) {
      feed->receive(Clock::now() + 20ms);
      if (feed->state().buffer_bytes == 0) silent = feed.get();
    }
  }
}

}  // namespace

bool is_ros_source(std::string_view source) { return source.starts_with(ros::scheme); }

RosCameras open_ros_topics(const Options& options) {
  const ErrorScope errors(ErrorKind::camera);
  if (options.camera != CameraSettings{}) {
    throw UsageError(
        "a ROS topic has no camera settings. Set them in the camera's node; --bayer names a "
        "mosaic");
  }
  const auto names = transformed(
      options.sources, [](const std::string& source) { return ros::name_in(source, "sources"); });
  const std::shared_ptr<const ros::Node> node = ros::Node::shared();
  const RosTopics topics = wait_for_topics(names, *node, options.recording.topics);

  // One CameraInfo cannot describe both halves of a frame.
  const bool wants_info = options.calibration.empty() && !options.files.split;
  const auto calibration = std::make_shared<RosCalibration>(transformed(topics, &dds::Topic::name));
  std::vector<std::shared_ptr<RosFeed>> feeds;
  RosCameras cameras{.calibration = [calibration] { return calibration->current(); }};
  for (const dds::Topic& topic : topics) {
    std::optional<CameraInfoFollower> info;
    if (wants_info) info.emplace(node, topic.name, calibration, feeds.size());
    feeds.push_back(std::make_shared<RosFeed>(node, topic, std::move(info)));
    cameras.openers.emplace_back(
        [feed = feeds.back()] { return std::make_unique<RosCamera>(feed); });
  }
  wait_for_images(feeds);
  if (wants_info && !calibration->current())
    log::info("no CameraInfo calibrates these images so far. --calib takes a file in its place.");
  return cameras;
}

std::vector<FoundCamera> find_ros_topics() {
  if (const std::string why = why_missing(OptionalPart::fastdds); !why.empty()) {
    log::info("no ROS topics are listed: {}.", why);
    return {};
  }
  try {
    const std::shared_ptr<const ros::Node> node = ros::Node::shared();
    std::this_thread::sleep_for(announcement_period);
    node->wait_for_discovery();
    return transformed(node->image_topics(), [&](const dds::Topic& topic) {
      return FoundCamera{std::string(ros::scheme) + topic.name,
                         fmt::format("{} in ROS {}", topic.type, node->place())};
    });
  } catch (const Error& failure) {
    log::warn("no ROS topics are listed: {}", failure.what());
    return {};
  }
}

}  // namespace stereoscope
