// The lists of times in data sets. The first byte picks the kind.
#include "io/frames/time_lists.hpp"

#include "fuzzing.hpp"

namespace stereoscope {

void fuzz(std::string_view input) {
  if (input.empty()) return;
  const auto choice = static_cast<std::uint8_t>(input[0]);
  parse_time_list(static_cast<TimeList>(choice % 4), input.substr(1), {"0", "1", "2"},
                  choice / 4 % 2);
}

}  // namespace stereoscope
