#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace stereoscope {

/// Finds a picture's row length in its bytes: those a whole number of rows apart are alike.
class RowLengthEvidence {
 public:
  /// How many bytes are worth looking at.
  static constexpr std::size_t sample_bytes = 1 << 20;

  explicit RowLengthEvidence(std::span<const std::uint8_t> bytes);

  /// One row's bytes, or two rows' in a mosaic. Nothing for noise or a flat picture.
  [[nodiscard]] std::optional<std::size_t> period() const { return period_; }
  [[nodiscard]] bool supports(std::size_t stride) const;

 private:
  [[nodiscard]] double prominence(std::size_t distance) const;

  std::vector<double> likeness_;  ///< By distance.
  std::optional<std::size_t> period_;
};

}  // namespace stereoscope
