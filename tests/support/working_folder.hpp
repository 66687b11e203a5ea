#pragma once

#include <filesystem>
#include <string>

#include "base/immovable.hpp"

namespace stereoscope::test {

/// The window saves into the current folder.
class WorkingFolder : Immovable {
 public:
  explicit WorkingFolder(const std::string& folder) { std::filesystem::current_path(folder); }
  ~WorkingFolder() override {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

}  // namespace stereoscope::test
