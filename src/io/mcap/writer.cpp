#include "io/mcap/writer.hpp"

#include <algorithm>

#include "io/mcap/compression.hpp"

namespace stereoscope::mcap {
namespace {

/// With one entry.
constexpr std::size_t message_index_bytes = record_head_bytes + 2 + 4 + 16;
/// All of a chunk but its compression's name and its records.
constexpr std::size_t chunk_frame_bytes = record_head_bytes + 3 * 8 + 4 + 4 + 8;

/// Chunks have checksums of their own, so the whole section gets none.
ByteWriter data_end() { return ByteWriter().record(Opcode::data_end, ByteWriter().u32(0)); }

void check_length(std::size_t bytes, std::string_view what) {
  if (bytes > max_data_bytes) {
    throw Error({ErrorKind::output},
                "{} takes {} MiB, and a recording's limit is {} MiB. Use smaller frames.", what,
                bytes >> 20, max_data_bytes >> 20);
  }
}

}  // namespace

Writer::Writer(NewFile& file, std::string_view profile, std::string_view library,
               const std::vector<Topic>& topics, Compression compression)
    : file_(file), compression_(compression), topics_(topics.size()) {
  std::map<std::string, std::size_t> schema_ids;
  std::size_t channel_id = 0;
  for (const Topic& topic : topics) {
    const auto [schema, is_new] = schema_ids.try_emplace(topic.schema_name, schema_ids.size() + 1);
    if (is_new) {
      schemas_.record(Opcode::schema, ByteWriter()
                                          .u16(schema->second)
                                          .sized(topic.schema_name)
                                          .sized(topic.schema_encoding)
                                          .sized(topic.schema));
    }
    channels_.record(Opcode::channel, ByteWriter()
                                          .u16(++channel_id)
                                          .u16(schema->second)
                                          .sized(topic.name)
                                          .sized(topic.encoding)
                                          .map(topic.metadata));
  }
  schema_count_ = schema_ids.size();
  append(
      ByteWriter().raw(magic).record(Opcode::header, ByteWriter().sized(profile).sized(library)));
}

void Writer::append(const ByteWriter& bytes) { file_.append(std::array{bytes.view()}); }

void Writer::add_chunk(std::uint64_t time, std::span<const Payload> messages) {
  std::vector<std::string_view> pieces{schemas_.view(), channels_.view()};
  std::size_t plain_bytes = schemas_.size() + channels_.size();
  std::vector<ByteWriter> heads(topics_);
  ByteWriter indexes;
  for (std::size_t topic = 0; topic < topics_; ++topic) {
    const Payload& data = messages[topic];
    const std::size_t length = data[0].size() + data[1].size();
    heads[topic].record(Opcode::message,
                        ByteWriter().u16(topic + 1).u32(chunks_.size()).u64(time).u64(time),
                        length);
    indexes.record(Opcode::message_index,
                   ByteWriter().u16(topic + 1).u32(16).u64(time).u64(plain_bytes));
    pieces.insert(pieces.end(), {heads[topic].view(), data[0], data[1]});
    plain_bytes += heads[topic].size() + length;
  }
  check_length(plain_bytes, "a pair");
  std::uint32_t sum = 0;
  for (const std::string_view piece : pieces) sum = checksum(piece, sum);
  std::size_t packed_bytes = plain_bytes;
  if (compression_ != Compression::none) {
    pieces = {compress(compression_, pieces, packed_)};
    packed_bytes = pieces.front().size();
    check_length(packed_bytes, "a pair");
  }

  ByteWriter fields;
  fields.u64(time).u64(time).u64(plain_bytes).u32(sum).sized(stored_name(compression_));
  const ByteWriter head =
      ByteWriter().record(Opcode::chunk, fields.u64(packed_bytes), packed_bytes);
  pieces.insert(pieces.begin(), head.view());
  pieces.push_back(indexes.view());
  const std::uint64_t offset = file_.size();
  file_.append(pieces);
  chunks_.push_back({offset, time, static_cast<std::uint32_t>(packed_bytes),
                     static_cast<std::uint32_t>(plain_bytes)});
}

void Writer::attach(std::uint64_t time, std::string_view name, std::string_view media_type,
                    std::string_view data) {
  check_length(data.size(), name);
  const ByteWriter fields =
      ByteWriter().u64(time).u64(0).sized(name).sized(media_type).u64(data.size());
  const ByteWriter sum = ByteWriter().u32(checksum(data, checksum(fields.view())));
  const ByteWriter head = ByteWriter().record(Opcode::attachment, fields, data.size() + sum.size());
  const std::uint64_t offset = file_.size();
  file_.append(std::array{head.view(), data, sum.view()});
  ByteWriter index;
  index.u64(offset).u64(file_.size() - offset).u64(time).u64(0).u64(data.size());
  attachment_indexes_.record(Opcode::attachment_index, index.sized(name).sized(media_type));
  ++attachments_;
}

void Writer::add_metadata(std::string_view name, const TextMap& entries) {
  const std::uint64_t offset = file_.size();
  append(ByteWriter().record(Opcode::metadata, ByteWriter().sized(name).map(entries)));
  metadata_indexes_.record(Opcode::metadata_index,
                           ByteWriter().u64(offset).u64(file_.size() - offset).sized(name));
  ++metadata_;
}

ByteWriter Writer::index_of(const Chunk& chunk) const {
  const std::string_view compression = stored_name(compression_);
  const std::uint64_t length = chunk_frame_bytes + compression.size() + chunk.packed_bytes;
  ByteWriter offsets;
  for (std::size_t topic = 0; topic < topics_; ++topic)
    offsets.u16(topic + 1).u64(chunk.offset + length + topic * message_index_bytes);
  ByteWriter index;
  index.u64(chunk.time).u64(chunk.time).u64(chunk.offset).u64(length).sized(offsets.view());
  index.u64(topics_ * message_index_bytes).sized(compression);
  return index.u64(chunk.packed_bytes).u64(chunk.plain_bytes);
}

ByteWriter Writer::statistics() const {
  ByteWriter counts;
  for (std::size_t topic = 0; topic < topics_; ++topic) counts.u16(topic + 1).u64(chunks_.size());
  const auto [first, last] = std::ranges::minmax_element(chunks_, {}, &Chunk::time);
  ByteWriter body;
  body.u64(topics_ * chunks_.size()).u16(schema_count_).u32(topics_);
  body.u32(attachments_).u32(metadata_).u32(chunks_.size());
  body.u64(chunks_.empty() ? 0 : first->time).u64(chunks_.empty() ? 0 : last->time);
  return ByteWriter().record(Opcode::statistics, body.sized(counts.view()));
}

void Writer::finish() {
  ByteWriter chunk_indexes;
  for (const Chunk& chunk : chunks_) chunk_indexes.record(Opcode::chunk_index, index_of(chunk));
  const ByteWriter end = data_end();
  const ByteWriter totals = statistics();
  const std::uint64_t summary_start = file_.size() + end.size();

  std::vector<std::string_view> pieces{end.view()};
  std::uint64_t offset = summary_start;
  std::uint32_t sum = 0;
  ByteWriter tail;
  const auto add_group = [&](Opcode opcode, const ByteWriter& group) {
    if (group.size() == 0) return;
    tail.record(Opcode::summary_offset, ByteWriter().put(opcode).u64(offset).u64(group.size()));
    pieces.push_back(group.view());
    offset += group.size();
    sum = checksum(group.view(), sum);
  };
  add_group(Opcode::schema, schemas_);
  add_group(Opcode::channel, channels_);
  add_group(Opcode::statistics, totals);
  add_group(Opcode::chunk_index, chunk_indexes);
  add_group(Opcode::attachment_index, attachment_indexes_);
  add_group(Opcode::metadata_index, metadata_indexes_);
  tail.record(Opcode::footer, ByteWriter().u64(summary_start).u64(offset), sizeof sum);
  tail.u32(checksum(tail.view(), sum)).raw(magic);
  pieces.push_back(tail.view());
  file_.append(pieces);
}

void Writer::finish_without_index() {
  append(data_end().record(Opcode::footer, ByteWriter().u64(0).u64(0).u32(0)).raw(magic));
}

}  // namespace stereoscope::mcap
