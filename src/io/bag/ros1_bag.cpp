#include <algorithm>
#include <map>

#include "base/log.hpp"
#include "io/bag/bag_file.hpp"
#include "io/bag/ros1_records.hpp"
#include "io/mcap/bytes.hpp"
#include "io/mcap/compression.hpp"

namespace stereoscope {
namespace ros1 {
namespace {

using mcap::ByteReader;

constexpr std::string_view version_line = "#ROSBAG V2.0\n";
constexpr std::size_t max_connections = 65'536;

Fetch fetch_from(mcap::FileWindow& window) {
  return [&window](std::uint64_t offset, std::size_t length) { return window.at(offset, length); };
}

/// Its records, unpacked.
std::string_view unpack_chunk(const InputFile& file, const Record& chunk, BagBuffers& buffers) {
  try {
    const std::string_view compression = chunk.field("compression");
    const std::size_t size = ByteReader(chunk.field("size")).u32();
    if (size > mcap::max_data_bytes)
      throw DamageError("it passes the limit of {} MiB", mcap::max_data_bytes >> 20);
    if (compression != "lz4" && compression != "bz2")
      throw DamageError("it is packed with neither LZ4 nor bzip2");
    const std::string_view packed = buffers.stored.read_bytes(file, chunk.data, chunk.length);
    const std::string_view records =
        compression == "lz4"
            ? mcap::decompress(mcap::Compression::lz4, packed, size, buffers.unpacked)
            : mcap::decompress_bzip2(packed, size, buffers.unpacked);
    if (records.size() != size) throw DamageError("it has not the size that it states");
    return records;
  } catch (const Error& damage) {
    throw DamageError("the chunk at byte {} is damaged ({})", chunk.offset, damage.what());
  }
}

class Scan {
 public:
  Scan(const InputFile& file, const mcap::MessageVisitor& visit)
      : file_(file), visit_(visit), window_(file), stored_(fetch_from(window_)) {}

  ScanLoss run() {
    log::try_quietly([&] { read_index(); });
    Walker walker(stored_, version_line.size(), file_.size());
    std::size_t indexed_chunks = 0;
    while (const std::optional<Record> record = walker.next()) {
      if (record->op == Op::chunk_info) ++indexed_chunks;
      record->is_packed_chunk() ? take_chunk(*record) : take(*record, stored_, 0);
    }
    loss_.bytes += walker.lost_bytes();
    loss_.cut_short = indexed_chunks < std::max<std::size_t>(stated_chunks_, 1);
    return loss_;
  }

 private:
  /// It repeats the connections, whose only other record damage may have taken.
  void read_index() {
    const std::optional<Record> head = record_at(stored_, version_line.size());
    if (!head || head->op != Op::bag_header) return;
    stated_chunks_ = ByteReader(head->field("chunk_count")).u32();
    for (std::optional<Record> record =
             record_at(stored_, ByteReader(head->field("index_pos")).u64());
         record && record->op == Op::connection; record = record_at(stored_, record->end()))
      take_connection(*record, stored_);
  }

  void take_chunk(const Record& chunk) {
    std::string_view records;
    try {
      records = unpack_chunk(file_, chunk, buffers_);
    } catch (const Error& damage) {
      return loss_.add_record(damage.what());
    }
    const Fetch fetch = [&](std::uint64_t offset, std::size_t length) {
      return records.substr(std::min<std::uint64_t>(offset, records.size()), length);
    };
    Walker walker(fetch, 0, records.size());
    while (const std::optional<Record> record = walker.next()) take(*record, fetch, chunk.offset);
    loss_.bytes += walker.lost_bytes();
  }

  void take(const Record& record, const Fetch& fetch, std::uint64_t chunk) {
    try {
      if (record.op == Op::connection) take_connection(record, fetch);
      if (record.op == Op::message) take_message(record, fetch, chunk);
    } catch (const Error& damage) {
      loss_.add_record(damage.what());
    }
  }

  void take_connection(const Record& record, const Fetch& fetch) {
    constexpr std::size_t max_type_bytes = 4096;
    const std::uint32_t id = ByteReader(record.field("conn")).u32();
    if (connections_.contains(id)) return;
    if (connections_.size() == max_connections)
      throw DamageError("it passes the limit of {} connections", max_connections);
    const std::optional<std::string_view> type = find_field(
        fetch(record.data, std::min(record.length, mcap::max_description_bytes)), "type");
    if (!type || type->size() > max_type_bytes) throw DamageError("a connection has no type");
    connections_[id] = {std::string(record.field("topic")), "ros1", std::string(*type)};
  }

  void take_message(const Record& record, const Fetch& fetch, std::uint64_t chunk) {
    const auto connection = connections_.find(ByteReader(record.field("conn")).u32());
    if (connection == connections_.end()) throw DamageError("a message is on no known connection");
    ByteReader time(record.field("time"));
    const std::uint64_t seconds = time.u32();
    visit_({connection->second,
            seconds * 1'000'000'000 + time.u32(),
            {chunk, record.data, record.length},
            [&](std::size_t bytes) { return fetch(record.data, std::min(bytes, record.length)); }});
  }

  const InputFile& file_;
  const mcap::MessageVisitor& visit_;
  mcap::FileWindow window_;
  Fetch stored_;
  BagBuffers buffers_;
  std::map<std::uint32_t, mcap::Topic> connections_;
  std::size_t stated_chunks_ = 0;
  ScanLoss loss_;
};

class Bag final : public BagFile {
 public:
  explicit Bag(InputFile file) : file_(std::move(file)) {
    const std::string start = file_.read_some(0, version_line.size());
    if (start.starts_with("#ROSBAG V1.") || start.starts_with("#ROSRECORD V")) {
      throw Error("{} is older than ROS bag format 2.0. Update it with `rosbag fix`.",
                  file_.name());
    }
    mcap::FileWindow window(file_);
    const std::optional<Record> head = record_at(fetch_from(window), version_line.size());
    if (head && find_field(head->header, "encryptor").value_or("").ends_with("CbcEncryptor"))
      throw Error("{} is encrypted. Decrypt it with `rosbag decrypt`.", file_.name());
  }

  ScanLoss scan(const mcap::MessageVisitor& visit) override { return Scan(file_, visit).run(); }

  std::string_view read(const mcap::MessageLocation& place, BagBuffers& buffers) override {
    if (place.chunk == 0) return buffers.stored.read_bytes(file_, place.offset, place.length);
    mcap::FileWindow window(file_);
    const std::optional<Record> chunk = record_at(fetch_from(window), place.chunk);
    if (!chunk) throw DamageError("the file has changed since it was opened");
    return unpack_chunk(file_, *chunk, buffers);
  }

 private:
  InputFile file_;
};

}  // namespace
}  // namespace ros1

std::unique_ptr<BagFile> open_ros1_bag(InputFile file) {
  return std::make_unique<ros1::Bag>(std::move(file));
}

}  // namespace stereoscope
