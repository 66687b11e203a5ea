#include "io/mcap/message_scan.hpp"

#include <algorithm>

#include "io/damage.hpp"
#include "io/mcap/summary.hpp"
#include "io/mcap/walker.hpp"

namespace stereoscope::mcap {
namespace {

class Scan {
 public:
  Scan(const InputFile& file, const MessageVisitor& visit)
      : file_(file), visit_(visit), window_(file) {
    if (std::optional<Summary> summary = read_summary(file)) topics_ = std::move(summary->topics);
  }

  ScanLoss run() {
    Walker walker(file_);
    while (const std::optional<Record> record = walker.next()) {
      try {
        record->opcode == Opcode::chunk ? take_chunk(*record) : take_stored(*record, 0, 0);
      } catch (const Error& damage) {
        loss_.add_record(damage.what());
      }
    }
    loss_.cut_short = walker.loss().cut_short;
    loss_.bytes = walker.loss().bytes;
    return loss_;
  }

 private:
  using Fetch = std::function<std::string_view(std::uint64_t offset, std::size_t length)>;

  void take_chunk(const Record& chunk) {
    const ChunkHead head = chunk_head(window_, chunk).value();
    if (!head.compression.empty()) {
      const std::string_view records = reader_.read_chunk(file_, chunk.offset);
      const Fetch fetch = [&](std::uint64_t offset, std::size_t length) {
        return records.substr(offset, length);
      };
      return for_each_record(records, [&](const Record& record, std::string_view /*body*/) {
        take(record, fetch, chunk.offset, 0);
      });
    }
    for (std::uint64_t at = head.records; at < chunk.end();) {
      const std::optional<Record> record = window_.record_at(at, chunk.end());
      if (!record || record->length == 0)
        throw DamageError("the chunk at byte {} is damaged", chunk.offset);
      take_stored(*record, chunk.offset, head.records);
      at = record->end();
    }
  }

  void take_stored(const Record& record, std::uint64_t chunk, std::uint64_t origin) {
    take(
        record,
        [this](std::uint64_t offset, std::size_t length) { return window_.at(offset, length); },
        chunk, origin);
  }

  void take(const Record& record, const Fetch& fetch, std::uint64_t chunk, std::uint64_t origin) {
    if (record.opcode == Opcode::schema || record.opcode == Opcode::channel)
      topics_.add(record.opcode,
                  fetch(record.body(), std::min(record.length, max_description_bytes)));
    if (record.opcode != Opcode::message) return;
    const Message message =
        parse_message(fetch(record.body(), std::min(record.length, message_fields_bytes)));
    const Topic* topic = topics_.find(message.channel);
    if (topic == nullptr) return loss_.add_record("a message is on no known channel");
    const std::uint64_t data = record.body() + message_fields_bytes;
    const std::uint64_t length = record.end() - data;
    try {
      visit_({*topic, message.time, {chunk, data - origin, length}, [&](std::size_t wanted) {
                return fetch(data, std::min(wanted, length));
              }});
    } catch (const Error& damage) {
      loss_.add_record(damage.what());
    }
  }

  const InputFile& file_;
  const MessageVisitor& visit_;
  FileWindow window_;
  ChunkReader reader_;
  Topics topics_;
  ScanLoss loss_;
};

}  // namespace

ScanLoss scan_messages(const InputFile& file, const MessageVisitor& visit) {
  return Scan(file, visit).run();
}

}  // namespace stereoscope::mcap
