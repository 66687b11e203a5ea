#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/immovable.hpp"
#include "base/time.hpp"

// DDS, for messages that are CDR bytes already. Only fast_dds.cpp knows the library behind it.
namespace stereoscope::dds {

/// Whom a participant may talk to.
struct Network {
  int domain = 0;
  bool localhost_only = false;     ///< Apart from `peers`.
  std::vector<std::string> peers;  ///< Hosts that are asked directly, by name or address.
  bool shared_memory = true;
};

struct Qos {
  bool reliable = true;
  bool latched = false;  ///< Transient local: a reader that comes late gets the last messages.

  bool operator==(const Qos&) const = default;
};

struct Topic {
  std::string name;
  std::string type;
};

struct Publication {
  Topic topic;
  Qos qos;
};

using WriterId = std::array<std::uint8_t, 16>;

struct Message {
  std::string bytes;
  WriterId writer{};
  std::uint64_t sequence = 0;  ///< Counts the writer's messages.
  std::int64_t sent_ns = 0;    ///< Since 1970, on the writer's clock.
};

/// Keeps the newest few messages of other participants. For one thread at a time.
class Reader : Immovable {
 public:
  /// The oldest. False if none comes by `deadline`.
  virtual bool take(Message& message, TimePoint deadline) = 0;
};

/// Reliable, so that every reader matches it. A reader that falls behind loses messages, and is
/// never waited for. Any thread may call it.
class Writer : Immovable {
 public:
  /// It never blocks.
  [[nodiscard]] virtual bool has_readers() const = 0;
  /// `fill` writes the message, straight into the memory that it is sent from. False if there is
  /// no room for it.
  virtual bool write(std::size_t bytes, const std::function<void(char*)>& fill) = 0;
  /// Until every reliable reader has all that was written.
  virtual void wait_for_readers(TimePoint deadline) = 0;
};

/// Its readers and writers keep it alive. Any thread may call it.
class Participant : Immovable {
 public:
  /// The other participants' writers that have been found so far.
  [[nodiscard]] virtual std::vector<Publication> publications() const = 0;
  virtual std::unique_ptr<Reader> make_reader(const Topic& topic, Qos qos) = 0;
  /// It keeps `depth` messages, to send again what a reader has missed.
  virtual std::unique_ptr<Writer> make_writer(const Topic& topic, int depth) = 0;
};

/// Throws if that fails, and in a build without Fast DDS.
std::shared_ptr<Participant> join_network(const Network& network);

}  // namespace stereoscope::dds
