#include "io/dds/ros_node.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/dds/ros_environment.hpp"
#include "io/ros/ros_messages.hpp"
#include "os/system.hpp"

namespace stereoscope::ros {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view topic_prefix = "rt";
constexpr std::string_view ros_infix = "/msg/";
constexpr std::string_view dds_infix = "::msg::dds_::";

dds::Topic to_dds(dds::Topic topic) {
  replace_first(topic.type, ros_infix, dds_infix);
  return {std::string(topic_prefix) + topic.name, topic.type + '_'};
}

/// False for a service's topic, and for one that is not ROS's.
bool to_ros(dds::Topic& topic) {
  if (!topic.name.starts_with("rt/") || !topic.type.ends_with('_')) return false;
  topic.name.erase(0, topic_prefix.size());
  topic.type.pop_back();
  return replace_first(topic.type, dds_infix, ros_infix);
}

}  // namespace

std::string name_in(std::string_view url, std::string_view option) {
  // DDS allows 255, with our own parts.
  constexpr std::size_t longest = 220;
  const auto is_allowed = [](char c) { return c == '_' || !squash({&c, 1}).empty(); };
  std::string name;
  for (const std::string_view part : split(url.substr(scheme.size()), "/")) {
    name += fmt::format("/{}", part);
    if (std::ranges::all_of(part, is_allowed) && !is_digit(part.front()) && name.size() <= longest)
      continue;
    throw UsageError({.option = option},
                     "'{}' is not a ROS name. Use up to {} letters, digits, _ and /, and start no "
                     "part with a digit",
                     url, longest);
  }
  return name;
}

std::shared_ptr<Node> Node::shared() {
  static std::mutex mutex;
  static std::weak_ptr<Node> current;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Node> node = current.lock();
  if (!node) current = node = std::make_shared<Node>(network_from(environment_variable));
  return node;
}

Node::Node(const dds::Network& network)
    : participant_(dds::join_network(network)), place_(to_string(network)) {}

std::vector<dds::Publication> Node::publications() const {
  std::vector<dds::Publication> found;
  for (dds::Publication& publication : participant_->publications()) {
    if (to_ros(publication.topic)) found.push_back(std::move(publication));
  }
  return found;
}

std::size_t Node::publishers_of(std::string_view topic) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      publications(), [&](const dds::Publication& each) { return each.topic.name == topic; }));
}

std::vector<dds::Topic> Node::image_topics() const {
  std::map<std::string, std::string> types;
  for (const auto& [topic, qos] : publications()) {
    if (topic.type == image_type || topic.type == compressed_image_type)
      types.emplace(topic.name, topic.type);
  }
  std::vector<dds::Topic> topics;
  for (const auto& [name, type] : types) topics.push_back({name, type});
  return topics;
}

void Node::wait_for_discovery() const {
  std::this_thread::sleep_until(joined_ + 1s);
  // A large graph is still coming in.
  const TimePoint deadline = Clock::now() + 3s;
  for (std::size_t known = 0; Clock::now() < deadline; std::this_thread::sleep_for(300ms)) {
    const std::size_t found = participant_->publications().size();
    if (std::exchange(known, found) == found) return;
  }
}

std::unique_ptr<dds::Reader> Node::make_reader(const dds::Topic& topic, dds::Qos qos) const {
  return participant_->make_reader(to_dds(topic), qos);
}

std::unique_ptr<dds::Writer> Node::make_writer(const dds::Topic& topic, int depth) const {
  return participant_->make_writer(to_dds(topic), depth);
}

Subscription::Subscription(std::shared_ptr<const Node> node, dds::Topic topic)
    : node_(std::move(node)), topic_(std::move(topic)) {
  follow_publishers();
}

void Subscription::follow_publishers() {
  next_look_ = Clock::now() + 200ms;
  // A best-effort reader would match them all, but loses a large image with any of its fragments.
  dds::Qos best{.reliable = true, .latched = true};
  publishers_ = 0;
  for (const auto& [topic, offered] : node_->publications()) {
    if (topic.name != topic_.name || topic.type != topic_.type) continue;
    best = {best.reliable && offered.reliable, best.latched && offered.latched};
    ++publishers_;
  }
  if (publishers_ == 0) best = qos_;
  if (reader_ && best == qos_) return;
  reader_ = node_->make_reader(topic_, best);
  qos_ = best;
}

bool Subscription::take(dds::Message& message, TimePoint deadline) {
  if (Clock::now() >= next_look_) follow_publishers();
  return reader_->take(message, deadline);
}

}  // namespace stereoscope::ros
