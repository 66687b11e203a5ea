#pragma once

#include <string>
#include <vector>

#include "os/new_file.hpp"

namespace stereoscope {

/// Another program, which is killed unless it has ended. Ctrl-C does not reach it, so that it can
/// finish what we have sent.
class ChildProcess : Immovable {
 public:
  /// Looks for the program on PATH. Throws std::system_error if it cannot be started.
  ChildProcess(std::vector<std::string> command, const NewFile& standard_output);
  ~ChildProcess() override;

  /// To its standard input. False if it has stopped reading.
  [[nodiscard]] bool send(std::string_view bytes) const;
  /// Ends its input, and gives whether it succeeded.
  bool wait();
  /// The start of what it has written to standard error.
  [[nodiscard]] std::string messages() const;

 private:
  NativeFile messages_;
  NativeFile input_;
  std::intptr_t id_ = 0;  ///< Or its handle. 0 once it has ended.
};

}  // namespace stereoscope
