#pragma once

#include "io/mcap/records.hpp"
#include "io/scan_loss.hpp"

namespace stereoscope::mcap {

/// Goes through a file's records with no help from its index, and finds its way again after damage.
/// It reads only their first bytes, so what it gives may still fail its checksum.
class Walker {
 public:
  explicit Walker(const InputFile& file, std::uint64_t offset = magic.size())
      : file_(file), window_(file), at_(offset) {}

  /// Nothing at the end.
  std::optional<Record> next();
  /// Of a finished walk.
  [[nodiscard]] ScanLoss loss() const { return {!reached_footer_, lost_bytes_}; }

 private:
  std::optional<Record> plausible_at(std::uint64_t offset);
  bool attachment_adds_up(const Record& record);
  bool is_followed(const Record& record);
  bool can_resume_at(std::uint64_t offset);
  /// The first place in the range from which to go on, or its end.
  std::uint64_t search(std::uint64_t from, std::uint64_t to);

  const InputFile& file_;
  FileWindow window_;
  std::uint64_t at_;
  std::uint64_t lost_bytes_ = 0;  ///< Passed over so far, because they make no record.
  bool chunked_ = false;
  bool reached_footer_ = false;
};

}  // namespace stereoscope::mcap
