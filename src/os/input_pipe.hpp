#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <string>

#include "base/immovable.hpp"

namespace stereoscope {

inline bool is_standard_input(const std::string& source) {
  return source == "-" || source == "/dev/stdin";
}

/// Whether this is "-", for standard input, or names a pipe.
bool is_pipe(const std::string& source);

/// Standard input or a named pipe, read once from start to end.
class InputPipe : Immovable {
 public:
  /// Does not wait for a writer.
  explicit InputPipe(const std::string& source);
  ~InputPipe() override;

  /// For messages.
  static std::string name_of(const std::string& source) {
    return source == "-" ? "standard input" : source;
  }

  /// Waits for some bytes, and gives their count: 0 at the end, or if `stop` comes first.
  [[nodiscard]] std::size_t read(std::span<std::uint8_t> bytes, const std::stop_token& stop) const;

 private:
  struct Reader;

  std::string name_;
  std::unique_ptr<Reader> reader_;
};

}  // namespace stereoscope
