#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>
#include <string_view>
#include <system_error>

#include "base/immovable.hpp"

namespace stereoscope {

/// Whether writing to this path would write to the pipe or file that is standard output.
bool is_standard_output(const std::filesystem::path& path);

/// Writes and flushes. A reader that has left gives `broken_pipe`.
std::error_code print_to_standard_output(std::string_view text);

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
  struct Writer;
  std::unique_ptr<Writer> writer_;
};

}  // namespace stereoscope
