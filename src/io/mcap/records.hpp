#pragma once

#include <functional>
#include <optional>

#include "io/mcap/format.hpp"
#include "os/files.hpp"

// Reads single records. All of these throw for damage.
namespace stereoscope::mcap {

/// Where a record lies, in a file or among a chunk's records.
struct Record {
  Opcode opcode{};
  std::uint64_t offset = 0;
  std::uint64_t length = 0;  ///< Of its body.

  [[nodiscard]] std::uint64_t body() const { return offset + record_head_bytes; }
  [[nodiscard]] std::uint64_t end() const { return body() + length; }
};

/// Small reads at nearby places, with few system calls.
class FileWindow {
 public:
  explicit FileWindow(const InputFile& file, std::size_t least_read = 512)
      : file_(file), least_read_(least_read) {}

  /// Fewer bytes at the end of the file. They last until the next call.
  std::string_view at(std::uint64_t offset, std::size_t length);
  /// Nothing unless it ends by `limit`.
  std::optional<Record> record_at(std::uint64_t offset, std::uint64_t limit);

 private:
  const InputFile& file_;
  std::size_t least_read_;
  std::uint64_t start_ = 0;
  std::string bytes_;
};

struct ChunkHead {
  std::uint64_t plain_bytes = 0;
  std::uint32_t checksum = 0;  ///< 0 if it has none.
  std::string compression;
  std::uint64_t records = 0;  ///< Their offset in the file.
  std::uint64_t packed_bytes = 0;
};

/// Nothing unless the record's fields agree with its length.
std::optional<ChunkHead> chunk_head(FileWindow& window, const Record& record);

/// Reads chunks and large records into memory that it uses again.
class ChunkReader {
 public:
  /// The records of the chunk at `offset`, unpacked and checked. They last until the next call.
  std::string_view read_chunk(const InputFile& file, std::uint64_t offset);
  std::string_view read_bytes(const InputFile& file, std::uint64_t offset, std::uint64_t length);

 private:
  std::string stored_;
  std::string unpacked_;
};

void for_each_record(std::string_view records,
                     const std::function<void(const Record&, std::string_view body)>& visit);

struct Message {
  std::uint16_t channel = 0;
  std::uint64_t time = 0;
  std::string_view data;
};
Message parse_message(std::string_view body);

std::string read_attachment_data(const InputFile& file, std::uint64_t offset);
/// Reads no more than the name, and so cannot test the checksum.
std::string read_attachment_name(const InputFile& file, std::uint64_t offset);

struct Metadata {
  std::string name;
  TextMap entries;
};
Metadata read_metadata(const InputFile& file, std::uint64_t offset);

/// Collects channels, and their schemas' names. The first record for an id counts.
class Topics {
 public:
  /// Ignores other kinds of record.
  void add(Opcode opcode, std::string_view body);
  /// Null for an unknown channel.
  [[nodiscard]] const Topic* find(std::uint16_t channel) const;

 private:
  std::map<std::uint16_t, std::string> schema_names_;
  std::map<std::uint16_t, Topic> channels_;
};

}  // namespace stereoscope::mcap
