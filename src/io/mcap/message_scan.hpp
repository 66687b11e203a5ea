#pragma once

#include "io/mcap/records.hpp"

// For files of any structure: chunked or not, with or without an index.
namespace stereoscope::mcap {

/// Where a message's data lies.
struct MessageLocation {
  std::uint64_t chunk = 0;   ///< 0 outside any chunk.
  std::uint64_t offset = 0;  ///< Among the chunk's records, or else in the file.
  std::uint64_t length = 0;
};

struct ScannedMessage {
  const Topic& topic;
  std::uint64_t time;
  MessageLocation place;
  /// Up to so many of its data's first bytes, unchecked. They last until the next call.
  std::function<std::string_view(std::size_t)> start;
};

/// Visits every message that can be found, and gives what `Walker::loss` would. It unpacks every
/// packed chunk, and reads only the records' first bytes elsewhere.
std::string scan_messages(const InputFile& file,
                          const std::function<void(const ScannedMessage&)>& visit);

/// Reads messages, and remembers the last chunk.
class MessageReader {
 public:
  /// The data lasts until the next call. Throws for damage.
  std::string_view read(const InputFile& file, const MessageLocation& place);

 private:
  ChunkReader reader_;
  const InputFile* file_ = nullptr;
  std::uint64_t chunk_ = 0;
  std::string_view records_;
};

}  // namespace stereoscope::mcap
