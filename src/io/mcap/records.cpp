#include "io/mcap/records.hpp"

#include <algorithm>

#include "io/damage.hpp"
#include "io/mcap/bytes.hpp"
#include "io/mcap/compression.hpp"

namespace stereoscope::mcap {
namespace {

constexpr std::size_t max_name_bytes = 4096;

std::string read_body(const InputFile& file, std::uint64_t offset, Opcode opcode,
                      std::size_t limit) {
  const std::optional<Record> record = FileWindow(file).record_at(offset, file.size());
  if (!record || record->opcode != opcode || record->length > limit)
    throw DamageError("the record at byte {} is damaged", offset);
  return file.read_some(record->body(), record->length);
}

std::string read_name(ByteReader& fields) {
  const std::string_view name = fields.sized();
  if (name.size() > max_name_bytes) throw DamageError("a name is too long");
  return std::string(name);
}

}  // namespace

std::string_view FileWindow::at(std::uint64_t offset, std::size_t length) {
  if (offset >= file_.size()) return {};
  length = std::min<std::uint64_t>(length, file_.size() - offset);
  if (offset < start_ || offset + length > start_ + bytes_.size()) {
    bytes_ = file_.read_some(offset, std::max(length, least_read_));
    start_ = offset;
  }
  return std::string_view(bytes_).substr(offset - start_, length);
}

std::optional<Record> FileWindow::record_at(std::uint64_t offset, std::uint64_t limit) {
  if (offset > limit || limit - offset < record_head_bytes) return std::nullopt;
  ByteReader head(at(offset, record_head_bytes));
  const Record record{head.get<Opcode>(), offset, head.u64()};
  return record.length <= limit - record.body() ? std::optional(record) : std::nullopt;
}

std::optional<ChunkHead> chunk_head(FileWindow& window, const Record& record) {
  constexpr std::size_t fixed_bytes = 40;
  constexpr std::size_t longest_name = 16;
  if (record.opcode != Opcode::chunk || record.length < fixed_bytes) return std::nullopt;
  ByteReader fields(window.at(record.body(), fixed_bytes + longest_name));
  fields.raw(16);
  ChunkHead head{fields.u64(), fields.u32()};
  const std::size_t name_bytes = fields.u32();
  if (name_bytes > std::min(longest_name, record.length - fixed_bytes)) return std::nullopt;
  head.compression = fields.raw(name_bytes);
  head.packed_bytes = fields.u64();
  head.records = record.body() + fixed_bytes + name_bytes;
  if (head.packed_bytes != record.end() - head.records) return std::nullopt;
  return head;
}

std::string_view ChunkReader::read_bytes(const InputFile& file, std::uint64_t offset,
                                         std::uint64_t length) {
  if (length > max_data_bytes)
    throw DamageError("the data at byte {} passes the limit of {} MiB", offset,
                      max_data_bytes >> 20);
  if (stored_.size() < length) stored_.resize(length);
  file.read(offset, {reinterpret_cast<std::uint8_t*>(stored_.data()), length});
  return {stored_.data(), length};
}

std::string_view ChunkReader::read_chunk(const InputFile& file, std::uint64_t offset) {
  FileWindow window(file);
  const std::optional<Record> record = window.record_at(offset, file.size());
  const std::optional<ChunkHead> head = record ? chunk_head(window, *record) : std::nullopt;
  if (!head) throw DamageError("the chunk at byte {} has a damaged header", offset);
  if (head->plain_bytes > max_data_bytes)
    throw DamageError("the chunk at byte {} passes the limit of {} MiB", offset,
                      max_data_bytes >> 20);
  const std::optional<Compression> compression =
      head->compression.empty() ? Compression::none : from_name<Compression>(head->compression);
  if (!compression)
    throw DamageError("the chunk at byte {} is packed with neither LZ4 nor Zstandard", offset);
  std::string_view records = read_bytes(file, head->records, head->packed_bytes);
  try {
    if (compression != Compression::none)
      records = decompress(*compression, records, head->plain_bytes, unpacked_);
  } catch (const Error& damage) {
    throw DamageError("the chunk at byte {} is damaged ({})", offset, damage.what());
  }
  if (records.size() != head->plain_bytes ||
      (head->checksum != 0 && checksum(records) != head->checksum))
    throw DamageError("the chunk at byte {} is damaged (it fails its checksum)", offset);
  return records;
}

void for_each_record(std::string_view records,
                     const std::function<void(const Record&, std::string_view)>& visit) {
  for (ByteReader bytes(records); !bytes.rest().empty();) {
    const std::uint64_t offset = records.size() - bytes.rest().size();
    const Record record{bytes.get<Opcode>(), offset, bytes.u64()};
    visit(record, bytes.raw(record.length));
  }
}

Message parse_message(std::string_view body) {
  ByteReader fields(body);
  Message message{fields.u16()};
  fields.u32();
  message.time = fields.u64();
  fields.u64();
  message.data = fields.rest();
  return message;
}

std::string read_attachment_data(const InputFile& file, std::uint64_t offset) {
  const std::string body =
      read_body(file, offset, Opcode::attachment, max_data_bytes + max_description_bytes);
  ByteReader fields(body);
  fields.raw(16);
  read_name(fields);
  fields.sized();
  const std::string_view data = fields.raw(fields.u64());
  const std::string_view summed(body.data(), body.size() - fields.rest().size());
  if (const std::uint32_t sum = fields.u32(); sum != 0 && sum != checksum(summed))
    throw DamageError("the attachment at byte {} fails its checksum", offset);
  return std::string(data);
}

std::string read_attachment_name(const InputFile& file, std::uint64_t offset) {
  constexpr std::size_t before_name = record_head_bytes + 16;
  FileWindow window(file);
  ByteReader fields(window.at(offset, before_name + sizeof(std::uint32_t) + max_name_bytes));
  fields.raw(before_name);
  return read_name(fields);
}

Metadata read_metadata(const InputFile& file, std::uint64_t offset) {
  const std::string body = read_body(file, offset, Opcode::metadata, max_description_bytes);
  ByteReader fields(body);
  return {read_name(fields), fields.map()};
}

void Topics::add(Opcode opcode, std::string_view body) {
  ByteReader fields(body);
  if (opcode == Opcode::schema) {
    const std::uint16_t id = fields.u16();
    schema_names_.try_emplace(id, read_name(fields));
  } else if (opcode == Opcode::channel) {
    const std::uint16_t id = fields.u16();
    const auto schema = schema_names_.find(fields.u16());
    Topic& topic =
        channels_.try_emplace(id, Topic{read_name(fields), read_name(fields)}).first->second;
    if (topic.schema_name.empty() && schema != schema_names_.end())
      topic.schema_name = schema->second;
  }
}

const Topic* Topics::find(std::uint16_t channel) const {
  const auto found = channels_.find(channel);
  return found == channels_.end() ? nullptr : &found->second;
}

}  // namespace stereoscope::mcap
