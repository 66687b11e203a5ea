#include "io/mcap/contents.hpp"

#include "io/damage.hpp"
#include "io/mcap/bytes.hpp"
#include "io/mcap/walker.hpp"

namespace stereoscope::mcap {
namespace {

constexpr std::size_t most_marks = 1024;

}  // namespace

Contents::Contents(const InputFile& file) : file_(file) {
  std::optional<Summary> summary = read_summary(file);
  if (summary && summary->checked && summary->chunk_entry_bytes > 0) {
    index_ = std::move(*summary);
  } else {
    walk();
  }
}

void Contents::walk() {
  marks_.reserve(most_marks);
  Walker walker(file_);
  while (const std::optional<Record> record = walker.next()) {
    if (record->opcode == Opcode::chunk) mark(record->offset);
    if (record->opcode == Opcode::attachment && index_.attachments.size() < Summary::most_listed)
      index_.attachments.push_back(record->offset);
    if (record->opcode == Opcode::metadata && index_.metadata.size() < Summary::most_listed)
      index_.metadata.push_back(record->offset);
  }
  loss_ = walker.loss().describe();
}

void Contents::mark(std::uint64_t offset) {
  if (index_.chunks++ % chunks_a_mark_ != 0) return;
  if (marks_.size() == most_marks) {
    for (std::size_t i = 0; i < most_marks / 2; ++i) marks_[i] = marks_[2 * i];
    marks_.resize(most_marks / 2);
    chunks_a_mark_ *= 2;
  }
  marks_.push_back(offset);
}

std::uint64_t Contents::chunk_offset(std::size_t number) {
  if (index_.chunk_entry_bytes > 0) {
    constexpr std::size_t offset_field = record_head_bytes + 16;
    return ByteReader(
               file_.read_some(
                   index_.first_chunk_entry + number * index_.chunk_entry_bytes + offset_field, 8))
        .u64();
  }
  std::size_t at = number - number % chunks_a_mark_;
  const bool go_on = last_number_ > at && last_number_ <= number;
  if (go_on) at = last_number_;
  Walker walker(file_, go_on ? last_offset_ : marks_.at(number / chunks_a_mark_));
  while (const std::optional<Record> record = walker.next()) {
    if (record->opcode != Opcode::chunk || at++ < number) continue;
    last_number_ = number;
    last_offset_ = record->offset;
    return last_offset_;
  }
  throw DamageError("the file has changed since it was opened");
}

}  // namespace stereoscope::mcap
