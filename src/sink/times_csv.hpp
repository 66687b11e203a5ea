#pragma once

#include <stereoscope/options.hpp>
#include <stereoscope/stereo_pair.hpp>

#include "os/new_file.hpp"

namespace stereoscope {

/// The file times.csv beside exported pictures, with a row for each pair.
class TimesCsv : Immovable {
 public:
  /// Replaces an earlier export's file, and takes another name if a file of the user's has this.
  explicit TimesCsv(const Options& options);

  void add(const StereoPair& pair);
  void finish() const { file_.check_not_deleted(); }

  /// For a source without times, whose pictures an earlier export's file would misdescribe.
  static void remove_earlier(const Options& options);

 private:
  NewFile file_;
};

}  // namespace stereoscope
