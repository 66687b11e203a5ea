#pragma once

#include <deque>
#include <functional>
#include <future>
#include <set>

#include "os/new_file.hpp"
#include "sink/pair_sink.hpp"

namespace stereoscope {

/// A file that each pair gets: {"left", "png"} gives left_000000.png and so on.
struct NumberedFile {
  std::string_view stem;
  std::string_view extension;
};

/// The output folder of a sink that writes numbered files, with their times.csv. It encodes on
/// several threads, holding a bounded number of pairs.
class PairFolder : Immovable {
 public:
  /// Makes the folder. Throws if it has files of these kinds that may not be replaced.
  PairFolder(const SinkSetup& setup, const std::vector<NumberedFile>& kinds);

  void add_times(const StereoPair& pair);
  /// `encode` gives the file's content, on another thread.
  void write(NumberedFile kind, std::uint64_t index, std::function<std::string()> encode);
  /// Blocks until all is on disk.
  void finish();

 private:
  void wait_until_at_most(std::size_t count);

  const Options& options_;
  bool exports_;  ///< Whether its files are the pictures.
  std::set<std::filesystem::path> earlier_;
  std::optional<NewFile> times_;
  std::deque<std::future<void>> writing_;
};

}  // namespace stereoscope
