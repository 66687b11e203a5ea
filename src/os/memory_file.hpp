#pragma once

#include <string>
#include <string_view>

#include "os/files.hpp"

namespace stereoscope {

/// Gives bytes a path while it lives, for a library that reads only files.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content);

  [[nodiscard]] std::string path() const;

 private:
  FileHandle file_;
};

}  // namespace stereoscope
