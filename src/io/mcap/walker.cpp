#include "io/mcap/walker.hpp"

#include <algorithm>
#include <utility>

#include "io/mcap/bytes.hpp"

namespace stereoscope::mcap {
namespace {

constexpr std::uint8_t first_private_opcode = 0x80;

constexpr bool holds_data(Opcode opcode) {
  return opcode == Opcode::chunk || opcode == Opcode::message || opcode == Opcode::attachment;
}

}  // namespace

bool Walker::attachment_adds_up(const Record& record) {
  try {
    std::uint64_t at = record.body() + 16;
    for (int text = 0; text < 2; ++text)
      at += 4 + std::uint64_t{ByteReader(window_.at(at, 4)).u32()};
    return at + 12 <= record.end() && ByteReader(window_.at(at, 8)).u64() == record.end() - at - 12;
  } catch (const Error&) {
    return false;
  }
}

std::optional<Record> Walker::plausible_at(std::uint64_t offset) {
  const std::optional<Record> record = window_.record_at(offset, file_.size());
  if (!record) return std::nullopt;
  bool plausible = false;
  switch (record->opcode) {
    case Opcode::chunk: plausible = chunk_head(window_, *record).has_value(); break;
    case Opcode::attachment: plausible = attachment_adds_up(*record); break;
    case Opcode::message: plausible = record->length >= message_fields_bytes; break;
    case Opcode::footer: plausible = record->length == footer_body_bytes; break;
    default:
      plausible = (record->opcode >= Opcode::header && record->opcode <= Opcode::data_end &&
                   record->length >= 4) ||
                  (record->opcode >= Opcode{first_private_opcode} && record->length > 0);
  }
  return plausible ? record : std::nullopt;
}

bool Walker::is_followed(const Record& record) {
  return record.end() == file_.size() || plausible_at(record.end());
}

bool Walker::can_resume_at(std::uint64_t offset) {
  const std::optional<Record> record = plausible_at(offset);
  if (!record) return false;
  if (record->opcode != Opcode::message) return true;
  // A message has no fields that vouch for each other, so its successors must.
  const std::optional<Record> second = plausible_at(record->end());
  return record->end() == file_.size() || (second && is_followed(*second));
}

std::uint64_t Walker::search(std::uint64_t from, std::uint64_t to) {
  constexpr std::size_t block_bytes = 1 << 16;
  for (; from < to; from += block_bytes) {
    const std::size_t count = std::min<std::uint64_t>(block_bytes, to - from);
    const std::string block(window_.at(from, count + record_head_bytes - 1));
    for (std::size_t i = 0; i < count && i + record_head_bytes <= block.size(); ++i) {
      const auto opcode = static_cast<Opcode>(block[i]);
      // The messages inside a damaged chunk have lost the checksum that vouched for them.
      if (!holds_data(opcode) || (chunked_ && opcode == Opcode::message)) continue;
      const std::uint64_t length = ByteReader(std::string_view(block).substr(i + 1)).u64();
      if (length >= message_fields_bytes && length < file_.size() && can_resume_at(from + i))
        return from + i;
    }
  }
  return to;
}

std::optional<Record> Walker::next() {
  while (at_ < file_.size()) {
    const std::optional<Record> record = plausible_at(at_);
    if (record && record->opcode == Opcode::footer &&
        window_.at(record->end(), magic.size() + 1) == magic) {
      reached_footer_ = true;
      break;
    }
    // A chunk that is cut short still says what kind of file this is.
    chunked_ = chunked_ || static_cast<Opcode>(window_.at(at_, 1).front()) == Opcode::chunk;
    // A damaged length must not hide what it spans.
    const bool trusted = record && holds_data(record->opcode) && is_followed(*record);
    const std::uint64_t end = record ? record->end() : file_.size();
    const std::uint64_t resume = trusted ? end : search(at_ + 1, end);
    const std::uint64_t start = std::exchange(at_, resume);
    if (record && resume == end) return record;
    lost_bytes_ += resume - start;
  }
  return std::nullopt;
}

}  // namespace stereoscope::mcap
