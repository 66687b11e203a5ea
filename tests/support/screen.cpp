#include "support/screen.hpp"

#include "base/text.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {

std::string xdotool(std::vector<std::string> words) {
  words.insert(words.begin(), "xdotool");
  return std::string(trim(run(words).out));
}

std::string find_window(const std::string& title) {
  return xdotool({"search", "--onlyvisible", "--limit", "1", "--name", '^' + title});
}

}  // namespace stereoscope::test
