#pragma once

#include <cstdint>
#include <vector>

#include "image/raw_format.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// A headerless file's rows under one reading, counted through all its frames.
struct StoredRows {
  const InputFile& file;
  RawFormat format;  ///< Its height does not count.
  std::uint64_t offset = 0;

  /// The last may lack its padding.
  [[nodiscard]] std::uint64_t count() const;
  /// Rows of `format.stride()` bytes, with zeros where the file has ended.
  [[nodiscard]] std::vector<std::uint8_t> bytes(std::uint64_t first, std::size_t rows = 1) const;
  /// Every `step`th sample of a row.
  [[nodiscard]] std::vector<int> samples(std::uint64_t row, int step = 1) const;

  /// From 0 to 1: how clearly a new frame starts after every `height` rows.
  [[nodiscard]] double frame_evidence(int height) const;
  /// Whether a row's end is unlike the next one's start, as it is when the offset is right.
  [[nodiscard]] bool start_at_an_edge() const;
};

}  // namespace stereoscope
