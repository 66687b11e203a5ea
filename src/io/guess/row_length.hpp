#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace stereoscope {

/// Finds a picture's row length in its bytes: those a whole number of rows apart are alike.
class RowLengthEvidence {
 public:
  /// How many bytes are worth looking at.
  static constexpr std::size_t sample_bytes = 1 << 20;
  static constexpr std::size_t longest_period = 40'000;

  explicit RowLengthEvidence(std::string_view bytes);

  /// One row's bytes, or two rows' in a mosaic. Nothing for noise or a flat picture.
  [[nodiscard]] std::optional<std::size_t> period() const { return period_; }
  [[nodiscard]] bool supports(std::size_t stride) const;
  /// How much the next two rows stand out at this stride. About 0 for a wrong one.
  [[nodiscard]] double fit(std::size_t stride) const;

 private:
  [[nodiscard]] double prominence(std::size_t distance) const;

  std::vector<double> likeness_;  ///< By distance.
  std::optional<std::size_t> period_;
};

}  // namespace stereoscope
