#include "io/bag/ros1_records.hpp"

#include <algorithm>
#include <utility>

#include "io/mcap/bytes.hpp"

namespace stereoscope::ros1 {
namespace {

constexpr std::size_t length_bytes = 4;
constexpr std::size_t max_header_bytes = 8192;
/// The headers of messages, chunks and their indexes are all shorter.
constexpr std::size_t usual_header_bytes = 64;
/// The field that every header has, with its length.
constexpr std::string_view op_mark{"\4\0\0\0op=", 7};

std::size_t length_in(std::string_view bytes) { return mcap::ByteReader(bytes).u32(); }

}  // namespace

std::optional<std::string_view> find_field(std::string_view fields, std::string_view name) {
  std::optional<std::string_view> found;
  while (fields.size() >= length_bytes && length_in(fields) <= fields.size() - length_bytes) {
    const std::string_view field = fields.substr(length_bytes, length_in(fields));
    const std::size_t sign = field.find('=');
    if (sign == std::string_view::npos) return std::nullopt;
    if (field.substr(0, sign) == name) found = field.substr(sign + 1);
    fields.remove_prefix(length_bytes + field.size());
  }
  return fields.empty() ? found : std::nullopt;
}

std::string_view Record::field(std::string_view name) const {
  const std::optional<std::string_view> value = find_field(header, name);
  if (!value) throw DamageError("a record has no field '{}'", name);
  return *value;
}

bool Record::is_packed_chunk() const {
  return op == Op::chunk && find_field(header, "compression") != "none";
}

std::optional<Record> record_at(const Fetch& fetch, std::uint64_t offset) {
  const std::string_view start = fetch(offset, length_bytes);
  if (start.size() < length_bytes || length_in(start) > max_header_bytes) return std::nullopt;
  const std::size_t header_bytes = length_in(start);
  const std::size_t before_data = header_bytes + 2 * length_bytes;
  const std::string_view bytes = fetch(offset, before_data);
  if (bytes.size() < before_data) return std::nullopt;
  const std::string_view header = bytes.substr(length_bytes, header_bytes);
  const std::string_view code = find_field(header, "op").value_or("");
  const Op op = code.size() == 1 ? static_cast<Op>(code[0]) : Op{};
  if (op < Op::message || op > Op::connection) return std::nullopt;
  return Record{op, std::string(header), offset, offset + before_data,
                length_in(bytes.substr(length_bytes + header_bytes))};
}

bool Walker::is_followed(const Record& record) const {
  return size_ - record.end() < usual_header_bytes || record_at(fetch_, record.end());
}

std::uint64_t Walker::search(std::uint64_t from) const {
  constexpr std::size_t block_bytes = 1 << 13;
  // Writers order a header's fields as they like, so it starts some way before its mark.
  std::uint64_t start = from;
  for (; from < size_; from += block_bytes) {
    const std::string block(fetch_(from, block_bytes + op_mark.size() - 1));
    for (std::size_t i = block.find(op_mark); i != std::string::npos;
         i = block.find(op_mark, i + 1)) {
      const std::uint64_t mark = from + i;
      start = std::max(start, mark - std::min<std::uint64_t>(mark, usual_header_bytes));
      for (; start < mark; ++start) {
        const std::optional<Record> record = record_at(fetch_, start);
        // LZ4 leaves pieces of its messages as they are.
        if (record && !(packed_ && record->op == Op::message)) return start;
      }
    }
  }
  return size_;
}

std::optional<Record> Walker::next() {
  while (at_ < size_) {
    std::optional<Record> record = record_at(fetch_, at_);
    if (record && record->op == Op::chunk) {
      packed_ = record->is_packed_chunk();
      if (!packed_) record->length = 0;
    }
    const bool whole = record && record->end() <= size_;
    const bool followed = whole && is_followed(*record);
    // A damaged length must not hide what it spans.
    const std::uint64_t start = std::exchange(at_, followed ? record->end() : search(at_ + 1));
    // A message has no checksum, and the damage after it may have begun inside it.
    const bool usable = followed || (whole && at_ >= record->end() && record->op != Op::message);
    lost_bytes_ += at_ - (usable ? record->end() : start);
    if (usable) return record;
  }
  return std::nullopt;
}

}  // namespace stereoscope::ros1
