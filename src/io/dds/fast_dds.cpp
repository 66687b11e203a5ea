#include <fastcdr/Cdr.h>

#include <algorithm>
#include <atomic>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/log/Log.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/DataWriterListener.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <filesystem>
#include <limits>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/log.hpp"
#include "io/dds/fast_dds_versions.hpp"
#include "os/shared_library.hpp"

namespace stereoscope::dds {
namespace {

using namespace std::chrono_literals;

constexpr int reader_depth = 8;
/// A large image comes as a burst of fragments, and the default buffers hold only a few of them.
constexpr std::uint32_t burst_bytes = 32 << 20;
/// The participants of one host that are looked for without multicast, as in ROS.
constexpr std::uint32_t participants_a_host = 32;

FastDuration to_fast(Duration length) {
  return {std::chrono::duration<long double>(std::max(length, Duration())).count()};
}

/// The default consumer writes to standard output, which may carry JSON or video.
class DebugLog final : public fast::LogConsumer {
  void Consume(const fast::Log::Entry& entry) override {
    log::debug("Fast DDS: {}", entry.message);
  }
};

/// Fast CDR 2.2 and 2.3 have one file name and differ inside. A shell in which ROS is sourced puts
/// ROS's first, and the system's Fast DDS then overruns its stack.
void warn_of_foreign_cdr() {
  const auto dds = folder_of_library(reinterpret_cast<const void*>(&fast::Log::Flush));
  const auto cdr = folder_of_library(&eprosima::fastcdr::Cdr::DEFAULT_ENDIAN);
  if (std::error_code unknown; std::filesystem::equivalent(dds, cdr, unknown) || unknown) return;
  log::warn(
      "Fast DDS comes from {}, but its Fast CDR from {}, and may crash. Start with `env -u "
      "LD_LIBRARY_PATH`, or build Stereoscope in a shell where ROS is sourced.",
      dds.string(), cdr.string());
}

rtps::Locator_t locator_of(const std::string& host) {
  std::string address = host;
  if (!rtps::IPLocator::isIPv4(host)) {
    const auto addresses = rtps::IPLocator::resolveNameDNS(host).first;
    if (addresses.empty()) throw Error("'{}' has no IPv4 address. Check ROS_STATIC_PEERS.", host);
    address = *addresses.begin();
  }
  rtps::Locator_t locator;
  rtps::IPLocator::setIPv4(locator, address);
  return locator;
}

/// A container may have little shared memory, and running out of it is fatal.
std::uint32_t shared_memory_bytes() {
  std::error_code absent;
  const std::uintmax_t available = std::filesystem::space("/dev/shm", absent).available;
  return absent ? burst_bytes
                : static_cast<std::uint32_t>(std::min<std::uintmax_t>(burst_bytes, available / 4));
}

void set_transports(fast::DomainParticipantQos& qos, const Network& network) {
  // An XML profile has chosen its own.
  if (!qos.transport().use_builtin_transports) return;
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports.clear();
  constexpr std::uint32_t least_useful_bytes = 1 << 20;
  if (const std::uint32_t bytes = shared_memory_bytes();
      network.shared_memory && bytes >= least_useful_bytes) {
    const auto memory = std::make_shared<transport::SharedMemTransportDescriptor>();
    memory->segment_size(bytes);
    qos.transport().user_transports.push_back(memory);
  }
  const auto udp = std::make_shared<transport::UDPv4TransportDescriptor>();
  udp->sendBufferSize = udp->receiveBufferSize = burst_bytes;
  udp->maxInitialPeersRange = participants_a_host;
  qos.transport().user_transports.push_back(udp);
}

/// To stay on this machine it uses no multicast, as ROS does. With a list of allowed interfaces,
/// Fast DDS 2.9 would not reach the local nodes that announce another address.
void set_discovery(fast::DomainParticipantQos& qos, const Network& network) {
  if (!network.localhost_only && network.peers.empty()) return;
  auto& builtin = qos.wire_protocol().builtin;
  for (const std::string& peer : network.peers)
    builtin.initialPeersList.push_back(locator_of(peer));
  if (network.localhost_only) {
    const rtps::Locator_t loopback = locator_of("127.0.0.1");
    // Humble's nodes on the loopback answer no other address. An empty one stands for them all.
    const rtps::Locator_t announced = network.peers.empty() ? loopback : rtps::Locator_t();
    builtin.initialPeersList.push_back(loopback);
    builtin.metatrafficMulticastLocatorList.clear();
    builtin.metatrafficUnicastLocatorList.push_back(announced);
    qos.wire_protocol().default_unicast_locator_list.push_back(announced);
    return;
  }
  rtps::Locator_t everyone = locator_of("239.255.0.1");
  everyone.port = qos.wire_protocol().port.getMulticastPort(network.domain);
  builtin.initialPeersList.push_back(everyone);
}

template <typename EndpointQos>
void set_endpoint(EndpointQos& endpoint, Qos qos, int depth) {
  endpoint.reliability().kind =
      qos.reliable ? fast::RELIABLE_RELIABILITY_QOS : fast::BEST_EFFORT_RELIABILITY_QOS;
  endpoint.durability().kind =
      qos.latched ? fast::TRANSIENT_LOCAL_DURABILITY_QOS : fast::VOLATILE_DURABILITY_QOS;
  endpoint.history().kind = fast::KEEP_LAST_HISTORY_QOS;
  endpoint.history().depth = depth;
  endpoint.resource_limits().allocated_samples = 1;
  endpoint.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  endpoint.data_sharing().off();
}

template <typename Entity>
Entity* made(Entity* entity, std::string_view what) {
  if (entity == nullptr) throw Error("Fast DDS cannot set up {}. --verbose shows why.", what);
  return entity;
}

class Graph final : public WriterListener {
 public:
  [[nodiscard]] std::vector<Publication> publications() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Publication> all;
    for (const auto& [writer, publication] : writers_) all.push_back(publication);
    return all;
  }

 private:
  void on_writer(const rtps::GUID_t& writer, std::optional<Publication> publication) override {
    const std::scoped_lock lock(mutex_);
    writers_.erase(writer);
    if (publication) writers_.emplace(writer, std::move(*publication));
  }

  mutable std::mutex mutex_;
  std::map<rtps::GUID_t, Publication> writers_;
};

class FastParticipant final : public Participant,
                              public std::enable_shared_from_this<FastParticipant> {
 public:
  explicit FastParticipant(const Network& network) {
    fast::DomainParticipantFactory& factory = *fast::DomainParticipantFactory::get_instance();
    factory.load_profiles();
    fast::DomainParticipantQos qos = factory.get_default_participant_qos();
    qos.name("stereoscope");
    qos.wire_protocol().builtin.readerHistoryMemoryPolicy =
        qos.wire_protocol().builtin.writerHistoryMemoryPolicy =
            rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
    set_transports(qos, network);
    set_discovery(qos, network);
    participant_.reset(
        made(factory.create_participant(network.domain, qos, &graph_, fast::StatusMask::none()),
             fmt::format("domain {}", network.domain)));
    publisher_ = made(participant_->create_publisher(fast::PUBLISHER_QOS_DEFAULT), "a publisher");
    subscriber_ =
        made(participant_->create_subscriber(fast::SUBSCRIBER_QOS_DEFAULT), "a subscriber");
  }

  [[nodiscard]] std::vector<Publication> publications() const override {
    return graph_.publications();
  }
  std::unique_ptr<Reader> make_reader(const Topic& topic, Qos qos) override;
  std::unique_ptr<Writer> make_writer(const Topic& topic, int depth) override;

 private:
  class FastReader;
  class FastWriter;

  struct Leave {
    void operator()(fast::DomainParticipant* participant) const {
      participant->delete_contained_entities();
      fast::DomainParticipantFactory::get_instance()->delete_participant(participant);
      fast::Log::Flush();
    }
  };

  /// A participant may create each name only once.
  fast::Topic* topic_for(const Topic& topic) {
    const std::scoped_lock lock(mutex_);
    if (participant_->find_type(topic.type).empty())
      participant_->register_type(fast::TypeSupport(new BytesType(topic.type)));
    fast::Topic*& known = topics_[topic.name];
    if (known == nullptr)
      known = participant_->create_topic(topic.name, topic.type, fast::TOPIC_QOS_DEFAULT);
    if (made(known, topic.name)->get_type_name() != topic.type)
      throw Error("{} cannot carry two types of message. Choose another name.", topic.name);
    return known;
  }

  Graph graph_;
  std::unique_ptr<fast::DomainParticipant, Leave> participant_;
  fast::Publisher* publisher_ = nullptr;
  fast::Subscriber* subscriber_ = nullptr;
  std::mutex mutex_;
  std::map<std::string, fast::Topic*> topics_;
};

class FastParticipant::FastReader final : public Reader {
 public:
  FastReader(std::shared_ptr<FastParticipant> owner, const Topic& topic, Qos qos)
      : owner_(std::move(owner)) {
    fast::DataReaderQos endpoint = owner_->subscriber_->get_default_datareader_qos();
    set_endpoint(endpoint, qos, reader_depth);
    reader_ = made(owner_->subscriber_->create_datareader(owner_->topic_for(topic), endpoint),
                   topic.name);
  }
  ~FastReader() override { owner_->subscriber_->delete_datareader(reader_); }

  bool take(Message& message, TimePoint deadline) override {
    while (!take_waiting(message)) {
      const Duration rest = deadline - Clock::now();
      if (rest <= Duration() || !reader_->wait_for_unread_message(to_fast(rest))) return false;
    }
    return true;
  }

 private:
  bool take_waiting(Message& message) {
    Sample sample{.received = &message.bytes};
    for (fast::SampleInfo info; reader_->take_next_sample(&sample, &info) == success;) {
      const rtps::GUID_t& writer = info.sample_identity.writer_guid();
      if (!info.valid_data || writer.guidPrefix == reader_->guid().guidPrefix) continue;
      std::ranges::copy(writer.entityId.value,
                        std::ranges::copy(writer.guidPrefix.value, message.writer.begin()).out);
      message.sequence = info.sample_identity.sequence_number().to64long();
      message.sent_ns = info.source_timestamp.to_ns();
      return true;
    }
    return false;
  }

  std::shared_ptr<FastParticipant> owner_;
  fast::DataReader* reader_ = nullptr;
};

class FastParticipant::FastWriter final : public Writer, private fast::DataWriterListener {
 public:
  FastWriter(std::shared_ptr<FastParticipant> owner, const Topic& topic, int depth)
      : owner_(std::move(owner)) {
    fast::DataWriterQos endpoint = owner_->publisher_->get_default_datawriter_qos();
    set_endpoint(endpoint, {}, depth);
    endpoint.publish_mode().kind = fast::SYNCHRONOUS_PUBLISH_MODE;
    // A reader asks for lost fragments only after a heartbeat.
    heartbeat_period(endpoint) = to_fast(50ms);
    writer_ = made(owner_->publisher_->create_datawriter(owner_->topic_for(topic), endpoint, this,
                                                         fast::StatusMask::publication_matched()),
                   topic.name);
  }
  ~FastWriter() override { owner_->publisher_->delete_datawriter(writer_); }

  [[nodiscard]] bool has_readers() const override { return readers_ > 0; }

  bool write(std::size_t bytes, const std::function<void(char*)>& fill) override {
    if (bytes > std::numeric_limits<std::int32_t>::max()) return false;
    Sample sample{static_cast<std::uint32_t>(bytes), &fill};
    return writer_->write(&sample, fast::HANDLE_NIL) == success;
  }

  void wait_for_readers(TimePoint deadline) override {
    writer_->wait_for_acknowledgments(to_fast(deadline - Clock::now()));
  }

 private:
  // Asking the writer would wait for a message that is being sent.
  void on_publication_matched(fast::DataWriter* /*writer*/,
                              const fast::PublicationMatchedStatus& status) override {
    readers_ = status.current_count;
  }

  std::shared_ptr<FastParticipant> owner_;
  std::atomic<int> readers_ = 0;
  fast::DataWriter* writer_ = nullptr;
};

std::unique_ptr<Reader> FastParticipant::make_reader(const Topic& topic, Qos qos) {
  return std::make_unique<FastReader>(shared_from_this(), topic, qos);
}

std::unique_ptr<Writer> FastParticipant::make_writer(const Topic& topic, int depth) {
  return std::make_unique<FastWriter>(shared_from_this(), topic, depth);
}

}  // namespace

std::shared_ptr<Participant> join_network(const Network& network) {
  static std::once_flag once;
  std::call_once(once, [] {
    warn_of_foreign_cdr();
    fast::Log::ClearConsumers();
    fast::Log::RegisterConsumer(std::make_unique<DebugLog>());
  });
  return std::make_shared<FastParticipant>(network);
}

}  // namespace stereoscope::dds
