#pragma once

#include <vector>

#include "io/mcap/records.hpp"

namespace stereoscope::mcap {

/// What a file's index says. The chunks' entries stay on disk.
struct Summary {
  /// More attachments or metadata records than this are ignored.
  static constexpr std::size_t most_listed = 4096;

  Topics topics;
  std::vector<std::uint64_t> attachments;  ///< Offsets.
  std::vector<std::uint64_t> metadata;
  std::size_t chunks = 0;
  std::uint64_t first_chunk_entry = 0;
  std::uint64_t chunk_entry_bytes = 0;  ///< 0 unless the entries are adjacent and equally long.
  bool checked = false;                 ///< Whether it had a checksum.
};

/// Nothing if the file has none, or it is damaged.
std::optional<Summary> read_summary(const InputFile& file);

}  // namespace stereoscope::mcap
