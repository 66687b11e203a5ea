#pragma once

#include <vector>

#include "io/mcap/summary.hpp"

namespace stereoscope::mcap {

/// Finds a file's chunks by their numbers, in memory that does not grow with the file: through its
/// index where that suits, and otherwise by walking from the nearest of some marks.
class Contents {
 public:
  explicit Contents(const InputFile& file);

  [[nodiscard]] std::size_t chunks() const { return index_.chunks; }
  [[nodiscard]] std::uint64_t chunk_offset(std::size_t number);
  [[nodiscard]] const std::vector<std::uint64_t>& attachments() const { return index_.attachments; }
  [[nodiscard]] const std::vector<std::uint64_t>& metadata() const { return index_.metadata; }
  /// As `ScanLoss::describe` gives it.
  [[nodiscard]] const std::string& loss() const { return loss_; }

 private:
  void walk();
  void mark(std::uint64_t offset);

  const InputFile& file_;
  Summary index_;  ///< The file's own, or what a walk found, which has no chunk entries.
  std::string loss_;

  std::vector<std::uint64_t> marks_;
  std::size_t chunks_a_mark_ = 1;
  std::size_t last_number_ = 0;
  std::uint64_t last_offset_ = 0;
};

}  // namespace stereoscope::mcap
