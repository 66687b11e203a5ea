#pragma once

#include "io/calib/load_calibration.hpp"
#include "support/rigs.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {

inline constexpr double same_maps = 0.01;

class Calibrating : public testing::Test, public Folder {
 protected:
  /// Saves each text under a name that says nothing of its format or eye.
  Calibration load(const std::vector<std::string>& texts, CalibrationOptions options = {},
                   const std::vector<Size>& frames = {}) {
    for (const std::string& text : texts)
      options.calib.emplace_back(write(fmt::format("file {}", options.calib.size()), text));
    return load_calibration(options, frames);
  }

  std::string refusal(const std::vector<std::string>& texts, const CalibrationOptions& options = {},
                      const std::vector<Size>& frames = {}) {
    return error_of([&] { load(texts, options, frames); });
  }
};

}  // namespace stereoscope::test
