#pragma once

#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <fastdds/dds/publisher/qos/DataWriterQos.hpp>
#include <fastdds/dds/topic/TopicDataType.hpp>
#include <optional>

#include "io/dds/participant.hpp"

// What differs between Fast DDS 2 and 3, for fast_dds.cpp alone.
#if STEREOSCOPE_FASTDDS_MAJOR >= 3
#include <fastdds/dds/builtin/topic/PublicationBuiltinTopicData.hpp>
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.hpp>
#include <fastdds/rtps/transport/shared_mem/SharedMemTransportDescriptor.hpp>
#include <fastdds/utils/IPLocator.hpp>
#else
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#include <fastdds/rtps/transport/shared_mem/SharedMemTransportDescriptor.h>
#include <fastrtps/utils/IPLocator.h>
#endif

namespace stereoscope::dds {

namespace fast = eprosima::fastdds::dds;
namespace transport = eprosima::fastdds::rtps;
#if STEREOSCOPE_FASTDDS_MAJOR >= 3
namespace rtps = eprosima::fastdds::rtps;
using FastDuration = fast::Duration_t;
inline const fast::ReturnCode_t success = fast::RETCODE_OK;
#else
namespace rtps = eprosima::fastrtps::rtps;
using FastDuration = eprosima::fastrtps::Duration_t;
inline const ReturnCode_t success = ReturnCode_t::RETCODE_OK;
#endif

/// A message on its way out, or the place for one that comes in.
struct Sample {
  std::uint32_t size = 0;
  const std::function<void(char*)>* fill = nullptr;
  std::string* received = nullptr;
};

/// Passes a `Sample`'s bytes through, under any type's name.
class BytesType final : public fast::TopicDataType {
 public:
#if STEREOSCOPE_FASTDDS_MAJOR >= 3
  explicit BytesType(const std::string& name) {
    set_name(name);
    max_serialized_type_size = first_bytes;
  }
  bool serialize(const void* sample, rtps::SerializedPayload_t& payload,
                 fast::DataRepresentationId_t /*form*/) override {
    return put(sample, payload);
  }
  bool deserialize(rtps::SerializedPayload_t& payload, void* sample) override {
    return get(payload, sample);
  }
  std::uint32_t calculate_serialized_size(const void* sample,
                                          fast::DataRepresentationId_t /*form*/) override {
    return room_for(sample);
  }
  void* create_data() override { return new Sample; }
  void delete_data(void* sample) override { delete static_cast<Sample*>(sample); }
  bool compute_key(rtps::SerializedPayload_t& /*payload*/, rtps::InstanceHandle_t& /*key*/,
                   bool /*md5*/) override {
    return false;
  }
  bool compute_key(const void* /*sample*/, rtps::InstanceHandle_t& /*key*/, bool /*md5*/) override {
    return false;
  }
#else
  explicit BytesType(const std::string& name) {
    setName(name.c_str());
    m_typeSize = first_bytes;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }
  // Later versions of 2 add overloads, which call these.
  using TopicDataType::getSerializedSizeProvider;
  using TopicDataType::serialize;
  bool serialize(void* sample, rtps::SerializedPayload_t* payload) override {
    return put(sample, *payload);
  }
  bool deserialize(rtps::SerializedPayload_t* payload, void* sample) override {
    return get(*payload, sample);
  }
  std::function<std::uint32_t()> getSerializedSizeProvider(void* sample) override {
    return [sample] { return room_for(sample); };
  }
  void* createData() override { return new Sample; }
  void deleteData(void* sample) override { delete static_cast<Sample*>(sample); }
  bool getKey(void* /*sample*/, rtps::InstanceHandle_t* /*key*/, bool /*md5*/) override {
    return false;
  }
#endif

 private:
  /// Of a buffer, which then grows to fit.
  static constexpr std::uint32_t first_bytes = 512;

  static std::uint32_t room_for(const void* sample) {
    return static_cast<const Sample*>(sample)->size;
  }
  static bool put(const void* sample, rtps::SerializedPayload_t& payload) {
    const Sample& outgoing = *static_cast<const Sample*>(sample);
    if (payload.max_size < outgoing.size) return false;
    (*outgoing.fill)(reinterpret_cast<char*>(payload.data));
    payload.length = outgoing.size;
    payload.encapsulation = CDR_LE;
    return true;
  }
  static bool get(const rtps::SerializedPayload_t& payload, void* sample) {
    static_cast<Sample*>(sample)->received->assign(reinterpret_cast<const char*>(payload.data),
                                                   payload.length);
    return true;
  }
};

/// Is told of each writer on the network, on a thread of Fast DDS.
class WriterListener : public fast::DomainParticipantListener {
 protected:
  /// With nothing if it has gone.
  virtual void on_writer(const rtps::GUID_t& writer, std::optional<Publication> publication) = 0;

 private:
  static Qos qos_of(const fast::ReliabilityQosPolicy& reliability,
                    const fast::DurabilityQosPolicy& durability) {
    return {reliability.kind == fast::RELIABLE_RELIABILITY_QOS,
            durability.kind != fast::VOLATILE_DURABILITY_QOS};
  }

#if STEREOSCOPE_FASTDDS_MAJOR >= 3
  void on_data_writer_discovery(fast::DomainParticipant* own, rtps::WriterDiscoveryStatus status,
                                const fast::PublicationBuiltinTopicData& writer,
                                bool& /*ignore*/) override {
    if (writer.guid.guidPrefix == own->guid().guidPrefix) return;
    if (status == rtps::WriterDiscoveryStatus::REMOVED_WRITER) return on_writer(writer.guid, {});
    on_writer(writer.guid, Publication{{writer.topic_name.c_str(), writer.type_name.c_str()},
                                       qos_of(writer.reliability, writer.durability)});
  }
#else
  using DomainParticipantListener::on_publisher_discovery;
  void on_publisher_discovery(fast::DomainParticipant* own,
                              rtps::WriterDiscoveryInfo&& found) override {
    const rtps::WriterProxyData& writer = found.info;
    if (writer.guid().guidPrefix == own->guid().guidPrefix) return;
    if (found.status == rtps::WriterDiscoveryInfo::REMOVED_WRITER)
      return on_writer(writer.guid(), {});
    on_writer(writer.guid(),
              Publication{{writer.topicName().c_str(), writer.typeName().c_str()},
                          qos_of(writer.m_qos.m_reliability, writer.m_qos.m_durability)});
  }
#endif
};

inline FastDuration& heartbeat_period(fast::DataWriterQos& qos) {
#if STEREOSCOPE_FASTDDS_MAJOR >= 3
  return qos.reliable_writer_qos().times.heartbeat_period;
#else
  return qos.reliable_writer_qos().times.heartbeatPeriod;
#endif
}

}  // namespace stereoscope::dds
