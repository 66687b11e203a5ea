#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/frames/frame_file.hpp"
#include "io/guess/readings.hpp"

namespace stereoscope {

/// A headerless file that its options do not describe, or not fully.
struct HeaderlessError : FormatMisfitError {
  HeaderlessError(std::filesystem::path path, const RawOptions& known, const Error& error)
      : FormatMisfitError(path.string(), error),
        file(std::move(path)),
        options(known),
        cause(error.what()) {}

  /// With the readings, in its message too. They take a while, so most files' errors have none.
  [[nodiscard]] HeaderlessError with_guesses() const;

  std::filesystem::path file;
  RawOptions options;  ///< From the user and the file's name.
  std::string cause;   ///< The message without the guesses.
  std::vector<Reading> readings;
};

}  // namespace stereoscope
