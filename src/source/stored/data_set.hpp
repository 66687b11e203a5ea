#pragma once

#include <stereoscope/options.hpp>

#include "io/frames/time_lists.hpp"

namespace stereoscope {

/// What was found in a folder that holds both eyes' frames.
struct DataSet {
  std::string kind;
  std::vector<std::string> sources;  ///< Each eye's file, folder or glob.
  TimeList time_list = TimeList::lines;
  std::vector<std::filesystem::path> times;  ///< A file for each eye, or none.
  std::vector<std::filesystem::path> calibration;
  /// The eyes' numbers in the calibration, where they are not its first two.
  std::optional<std::array<int, 2>> cameras;
  std::vector<std::string> doubts;  ///< To warn of.
};

/// Nothing unless the only source is such a folder, and --split is not given. Throws if it holds
/// several. Logs nothing.
std::optional<DataSet> find_data_set(const Options& options);

/// The sources, with a data set's eyes in place of its folder.
std::vector<std::string> frame_sources(const Options& options);

}  // namespace stereoscope
