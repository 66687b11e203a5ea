#pragma once

#include <optional>
#include <vector>

#include "image/colour.hpp"
#include "image/frame.hpp"

namespace stereoscope {

/// Gives each eye its grade, from the settings, the files and what it measures in the pairs.
/// There is one white balance for both eyes.
class Grader {
 public:
  struct Eye {
    RawFormat format;
    std::optional<FileLevels> levels;
  };

  /// Throws if the levels do not fit the frames.
  Grader(std::vector<Eye> eyes, const ColourSettings& settings);

  /// The same eyes with other settings, and nothing measured yet.
  [[nodiscard]] Grader with(const ColourSettings& settings) const { return {eyes_, settings}; }

  [[nodiscard]] const ColourSettings& settings() const { return settings_; }
  [[nodiscard]] Grade grade(std::size_t eye) const;
  /// Whether no grade will change a sample.
  [[nodiscard]] bool neutral() const;

  [[nodiscard]] bool has_measured() const { return has_measured_; }
  /// Updates the automatic gains. Small changes are followed slowly, so that noise does not show.
  void measure(const FramePair& pair);

 private:
  std::vector<Eye> eyes_;
  ColourSettings settings_;
  bool has_measured_ = false;
  std::optional<WhiteBalance> balance_;
  double right_gain_ = 1;
};

}  // namespace stereoscope
