#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <stereoscope/options.hpp>
#include <string>
#include <string_view>

#include "base/names.hpp"

// The MCAP container, major version 0. Times are nanoseconds since 1970.
namespace stereoscope::mcap {

inline constexpr std::string_view magic = "\x89MCAP0\r\n";
/// An opcode and a length.
inline constexpr std::size_t record_head_bytes = 9;
inline constexpr std::size_t message_fields_bytes = 22;
inline constexpr std::size_t footer_body_bytes = 20;

/// For a chunk, packed or unpacked, and for a message or an attachment.
inline constexpr std::size_t max_data_bytes = std::size_t{1} << 30;
/// For a schema, a channel or metadata.
inline constexpr std::size_t max_description_bytes = std::size_t{16} << 20;

enum class Opcode : std::uint8_t {
  header = 1,
  footer,
  schema,
  channel,
  message,
  chunk,
  message_index,
  chunk_index,
  attachment,
  attachment_index,
  statistics,
  metadata,
  metadata_index,
  summary_offset,
  data_end,
};

using stereoscope::Compression;

using TextMap = std::map<std::string, std::string>;

/// A channel with its schema.
struct Topic {
  std::string name;
  std::string encoding;
  std::string schema_name;
  std::string schema_encoding;
  std::string schema;
  TextMap metadata;
};

}  // namespace stereoscope::mcap
