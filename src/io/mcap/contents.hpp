#pragma once

#include <vector>

#include "io/mcap/records.hpp"

namespace stereoscope::mcap {

/// Finds a file's chunks by their numbers, in memory that does not grow with the file: through its
/// index where that suits, and otherwise by walking from the nearest of some marks.
class Contents {
 public:
  explicit Contents(const InputFile& file);

  [[nodiscard]] std::size_t chunks() const { return chunks_; }
  [[nodiscard]] std::uint64_t chunk_offset(std::size_t number);
  [[nodiscard]] const std::vector<std::uint64_t>& attachments() const { return attachments_; }
  [[nodiscard]] const std::vector<std::uint64_t>& metadata() const { return metadata_; }
  /// As `describe_loss` gives it.
  [[nodiscard]] const std::string& loss() const { return loss_; }

 private:
  void walk();
  void mark(std::uint64_t offset);

  const InputFile& file_;
  std::size_t chunks_ = 0;
  std::vector<std::uint64_t> attachments_;
  std::vector<std::uint64_t> metadata_;
  std::string loss_;

  std::uint64_t first_entry_ = 0;
  std::uint64_t entry_bytes_ = 0;

  std::vector<std::uint64_t> marks_;
  std::size_t chunks_a_mark_ = 1;
  std::size_t last_number_ = 0;
  std::uint64_t last_offset_ = 0;
};

}  // namespace stereoscope::mcap
