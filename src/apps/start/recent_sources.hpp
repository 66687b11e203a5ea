#pragma once

#include <filesystem>
#include <map>
#include <stereoscope/options.hpp>
#include <string>
#include <vector>

// The sources that the user opened last. See docs/cameras.md.
namespace stereoscope {

struct RecentSource {
  std::vector<std::string> sources;
  /// The options that describe its frames, cameras and calibration: their keys and texts.
  std::map<std::string, std::vector<std::string>> options;

  /// `base` with these sources and options. Throws if an option is not understood.
  [[nodiscard]] Options applied_to(Options base) const;
  /// The options as they would be typed.
  [[nodiscard]] std::string flags() const;
};

/// In the user's state folder. Empty if there is none.
std::filesystem::path recent_sources_file();

/// Newest first. What is missing or damaged is left out.
std::vector<RecentSource> read_recent_sources(const std::filesystem::path& file);

/// Leaves out the demo, pipes and whatever holds a password. A failure only goes to the debug log.
void remember_source(const std::filesystem::path& file, const Options& options);

}  // namespace stereoscope
