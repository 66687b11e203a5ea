#pragma once

#include <stdexcept>
#include <stereoscope/api.hpp>
#include <string>
#include <utility>

namespace stereoscope {

/// Where a failure's cause lies.
enum class ErrorKind {
  other,
  usage,        ///< Options or calls that make no sense, whatever the files hold.
  input,        ///< Stored frames are missing, damaged, or not what the options say.
  calibration,  ///< It cannot be read, or does not fit the frames.
  camera,       ///< It cannot be found or opened, or refuses a setting.
  device,       ///< The GPU, its driver or an engine is missing or has failed.
  output,       ///< A file or stream cannot be written.
};

/// What the library throws. `what()` is one line for people: the cause, then the remedy. Its words
/// may change, so let your code look at `kind()` and `option()`.
class STEREOSCOPE_API Exception : public std::runtime_error {
 public:
  Exception(ErrorKind kind, const std::string& message, std::string option = {})
      : std::runtime_error(message), kind_(kind), option_(std::move(option)) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  /// The key of the option to change, as "bayer". Empty if no one option is the remedy.
  [[nodiscard]] const std::string& option() const noexcept { return option_; }

 private:
  ErrorKind kind_;
  std::string option_;
};

}  // namespace stereoscope
