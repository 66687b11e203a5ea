#pragma once

#include "io/mcap/records.hpp"
#include "io/scan_loss.hpp"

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

using MessageVisitor = std::function<void(const ScannedMessage&)>;

/// Visits every message that can be found. It unpacks every packed chunk, and reads only the
/// records' first bytes elsewhere.
ScanLoss scan_messages(const InputFile& file, const MessageVisitor& visit);

}  // namespace stereoscope::mcap
