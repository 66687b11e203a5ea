#include "io/mcap/summary.hpp"

#include <algorithm>

#include "io/mcap/bytes.hpp"
#include "io/mcap/compression.hpp"

namespace stereoscope::mcap {
namespace {

constexpr std::size_t summary_block_bytes = 1 << 16;

void add_chunk_entry(Summary& summary, const Record& entry) {
  if (summary.chunks == 0) {
    summary.first_chunk_entry = entry.offset;
    summary.chunk_entry_bytes = entry.end() - entry.offset;
  }
  if (entry.end() != summary.first_chunk_entry + ++summary.chunks * summary.chunk_entry_bytes)
    summary.chunk_entry_bytes = 0;
}

void add_record(Summary& summary, FileWindow& window, const Record& record) {
  const auto list = [&](std::vector<std::uint64_t>& offsets) {
    if (offsets.size() < Summary::most_listed)
      offsets.push_back(ByteReader(window.at(record.body(), 8)).u64());
  };
  switch (record.opcode) {
    case Opcode::chunk_index: return add_chunk_entry(summary, record);
    case Opcode::attachment_index: return list(summary.attachments);
    case Opcode::metadata_index: return list(summary.metadata);
    case Opcode::schema:
    case Opcode::channel:
      return summary.topics.add(
          record.opcode, window.at(record.body(), std::min(record.length, max_description_bytes)));
    default: break;
  }
}

std::uint32_t checksum_between(FileWindow& window, std::uint64_t from, std::uint64_t to) {
  std::uint32_t sum = 0;
  for (; from < to; from += summary_block_bytes)
    sum = checksum(window.at(from, std::min<std::uint64_t>(summary_block_bytes, to - from)), sum);
  return sum;
}

}  // namespace

std::optional<Summary> read_summary(const InputFile& file) {
  constexpr std::size_t tail_bytes = record_head_bytes + footer_body_bytes + magic.size();
  if (file.size() < tail_bytes) return std::nullopt;
  const std::uint64_t footer = file.size() - tail_bytes;
  FileWindow window(file, summary_block_bytes);
  ByteReader tail(window.at(footer, tail_bytes));
  if (tail.get<Opcode>() != Opcode::footer || tail.u64() != footer_body_bytes) return std::nullopt;
  const std::uint64_t start = tail.u64();
  tail.u64();
  const std::uint32_t sum = tail.u32();
  if (tail.rest() != magic || start == 0 || start > footer) return std::nullopt;
  if (sum != 0 && sum != checksum_between(window, start, file.size() - magic.size() - sizeof sum))
    return std::nullopt;

  Summary summary{.checked = sum != 0};
  try {
    for (std::uint64_t at = start; at < footer;) {
      const std::optional<Record> record = window.record_at(at, footer);
      if (!record) return std::nullopt;
      add_record(summary, window, *record);
      at = record->end();
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return summary;
}

}  // namespace stereoscope::mcap
