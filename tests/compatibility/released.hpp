#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"
#include "support/recordings.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {

inline std::string released(const std::string& name) {
  return in_tests("compatibility/release/" + name);
}

inline std::vector<std::string> words_in(std::string_view text, std::string_view separators = " ") {
  const std::vector<std::string_view> words = split(text, separators);
  return {words.begin(), words.end()};
}

/// A line that starts with "$", and those below it, as words.
struct ReleasedSection {
  std::vector<std::string> heading;
  std::vector<std::vector<std::string>> lines;
};

inline std::vector<ReleasedSection> sections_of(const std::string& name) {
  std::vector<ReleasedSection> sections;
  for (const std::string& line : words_in(read_file(released(name)), "\r\n")) {
    if (line.starts_with('$')) {
      sections.push_back({words_in(line.substr(1))});
    } else if (!line.starts_with('#')) {
      sections.back().lines.push_back(words_in(line));
    }
  }
  return sections;
}

}  // namespace stereoscope::test
