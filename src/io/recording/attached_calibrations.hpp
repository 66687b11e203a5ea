#pragma once

#include <map>
#include <set>

#include "io/recording/pair_note.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// Finds the calibrations that a recording's pairs name among its attachments.
class AttachedCalibrations {
 public:
  AttachedCalibrations(const InputFile& file, const std::vector<std::uint64_t>& offsets);

  /// `wanted` has only its files' names. The result is one and the same for as long as it is held.
  /// Null, with one warning, if a file is lost.
  std::shared_ptr<const StoredCalibration> find(const StoredCalibration& wanted,
                                                std::uint64_t number);

 private:
  using Key = std::pair<bool, std::vector<std::string>>;

  /// From the first whole attachment of this name that is not among `used`; empty if there is none.
  std::string read(const std::string& name, std::set<std::uint64_t>& used) const;

  const InputFile& file_;
  std::multimap<std::string, std::uint64_t> offsets_;
  std::map<Key, std::weak_ptr<const StoredCalibration>> found_;
  std::shared_ptr<const StoredCalibration> last_;
  std::set<Key> lost_;
};

}  // namespace stereoscope
