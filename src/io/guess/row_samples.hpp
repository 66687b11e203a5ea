#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "image/raw_format.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// Short pieces from all over a file, each with the two rows above it at one stride. The pieces
/// are the same at every stride, so that costs can be compared.
class RowSamples {
 public:
  /// The file must hold `least_rows`.
  RowSamples(const InputFile& file, std::uint64_t offset, std::size_t stride);

  static constexpr std::size_t least_rows = 4;

  /// The bytes at the end of a row that are the same in every row, and unlike a black border.
  [[nodiscard]] std::size_t padding() const { return padding_; }

  /// The bits that it takes to code a byte of the file, if each sample is predicted from its
  /// neighbours. The right stride and storage cost least. Nothing if the bytes rule it out.
  /// Of the format, only the bits, the packing and the channels count.
  [[nodiscard]] std::optional<double> cost(const RawFormat& storage) const;

 private:
  struct Piece {
    std::array<std::string, 3> rows;  ///< Its own, then those above. They start on a whole group.
    std::size_t start = 0;            ///< In those.
    bool odd_row = false;
  };

  std::size_t padding_ = 0;
  std::size_t piece_bytes_ = 0;
  std::vector<Piece> pieces_;
};

}  // namespace stereoscope
