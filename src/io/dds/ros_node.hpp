#pragma once

#include <string_view>

#include "io/dds/participant.hpp"

// ROS 2's topics on top of DDS. Names are ROS's, as "/left/image_raw" and "sensor_msgs/msg/Image".
namespace stereoscope::ros {

inline constexpr std::string_view scheme = "ros2:";

/// "/a/b" from "ros2:/a/b", and "" from "ros2:/". Throws a UsageError for what ROS would refuse.
std::string name_in(std::string_view url, std::string_view option);

/// This process's place in the ROS graph. Any thread may call it.
class Node : Immovable {
 public:
  /// One for the process, so that its sources never take what its targets send. It joins the
  /// domain that the environment names, or throws.
  static std::shared_ptr<Node> shared();

  explicit Node(const dds::Network& network);

  /// As "domain 0".
  [[nodiscard]] const std::string& place() const { return place_; }
  /// Those of other processes, as far as they have been found.
  [[nodiscard]] std::vector<dds::Publication> publications() const;
  [[nodiscard]] std::size_t publishers_of(std::string_view topic) const;
  /// The Image and CompressedImage topics among them, in order.
  [[nodiscard]] std::vector<dds::Topic> image_topics() const;
  /// Returns when the nodes that are running have had the time to answer.
  void wait_for_discovery() const;

  [[nodiscard]] std::unique_ptr<dds::Reader> make_reader(const dds::Topic& topic,
                                                         dds::Qos qos) const;
  [[nodiscard]] std::unique_ptr<dds::Writer> make_writer(const dds::Topic& topic, int depth) const;

 private:
  std::shared_ptr<dds::Participant> participant_;
  std::string place_;
  TimePoint joined_ = Clock::now();
};

/// Reads a topic with the best quality of service that all its publishers offer, and follows them
/// as they change. For one thread at a time.
class Subscription {
 public:
  Subscription(std::shared_ptr<const Node> node, dds::Topic topic);

  [[nodiscard]] const dds::Topic& topic() const { return topic_; }
  /// As of a moment ago.
  [[nodiscard]] std::size_t publishers() const { return publishers_; }
  bool take(dds::Message& message, TimePoint deadline);

 private:
  void follow_publishers();

  std::shared_ptr<const Node> node_;
  dds::Topic topic_;
  dds::Qos qos_;
  std::size_t publishers_ = 0;
  TimePoint next_look_;
  std::unique_ptr<dds::Reader> reader_;
};

}  // namespace stereoscope::ros
