#pragma once

#include <array>
#include <deque>
#include <span>
#include <vector>

#include "io/mcap/bytes.hpp"
#include "os/new_file.hpp"

namespace stereoscope::mcap {

/// A message's data, in pieces, so that pixels need no copy.
using Payload = std::array<std::string_view, 2>;

/// Writes a file whose every chunk holds one message on each topic. A chunk repeats the schemas
/// and channels, so it can be read when all else is lost. Nothing is buffered, and a call that
/// throws leaves only whole records.
class Writer {
 public:
  Writer(NewFile& file, std::string_view profile, std::string_view library,
         const std::vector<Topic>& topics, Compression compression);

  /// In the order of the topics.
  void add_chunk(std::uint64_t time, std::span<const Payload> messages);
  void attach(std::uint64_t time, std::string_view name, std::string_view media_type,
              std::string_view data);
  void add_metadata(std::string_view name, const TextMap& entries);
  /// Ends the file with its index.
  void finish();
  /// For a disk with no room for the index.
  void finish_without_index();

 private:
  struct Chunk {
    std::uint64_t offset;
    std::uint64_t time;
    std::uint32_t packed_bytes;
    std::uint32_t plain_bytes;
  };

  void append(const ByteWriter& bytes);
  [[nodiscard]] ByteWriter index_of(const Chunk& chunk) const;
  [[nodiscard]] ByteWriter statistics() const;

  NewFile& file_;
  Compression compression_;
  std::size_t topics_;
  std::size_t schema_count_ = 0;
  ByteWriter schemas_;
  ByteWriter channels_;
  std::deque<Chunk> chunks_;
  ByteWriter attachment_indexes_;
  std::size_t attachments_ = 0;
  ByteWriter metadata_indexes_;
  std::size_t metadata_ = 0;
  std::string packed_;
};

}  // namespace stereoscope::mcap
