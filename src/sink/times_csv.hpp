#pragma once

#include "capture/options/options.hpp"
#include "image/frame.hpp"
#include "os/new_file.hpp"

namespace stereoscope {

/// The file times.csv beside exported pictures, with a row for each pair.
class TimesCsv : Immovable {
 public:
  /// Replaces an earlier export's file, and takes another name if a file of the user's has this.
  TimesCsv(const Options& options, std::size_t eyes);

  void add(const FramePair& pair, std::optional<Duration> taken);
  void finish() const { file_.check_not_deleted(); }

  /// For a source without times, whose pictures an earlier export's file would misdescribe.
  static void remove_earlier(const Options& options);

 private:
  std::size_t eyes_;
  NewFile file_;
};

}  // namespace stereoscope
