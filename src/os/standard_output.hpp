#pragma once

#include <filesystem>
#include <stop_token>
#include <string_view>

#include "base/immovable.hpp"

namespace stereoscope {

/// Whether writing to this path would write to the pipe or file that is standard output.
bool is_standard_output(const std::filesystem::path& path);

/// Keeps standard output for a `StandardOutput`. Whatever else is printed from now on, as some
/// drivers do, goes to standard error. Throws a UsageError if it is a terminal.
void reserve_standard_output();

/// Writes a stream to standard output, which it reserves. There may be one at a time.
class StandardOutput : Immovable {
 public:
  StandardOutput();
  ~StandardOutput() override;

  /// Waits until all is written, or `stop` comes. False if the reader has left.
  [[nodiscard]] bool write(std::string_view bytes, const std::stop_token& stop) const;

 private:
  int descriptor_;
  int flags_;
};

}  // namespace stereoscope
