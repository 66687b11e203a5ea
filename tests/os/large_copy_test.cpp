#include "os/large_copy.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <vector>

#include "base/error.hpp"

namespace stereoscope {
namespace {

TEST(LargeCopy, TakesEachItemOnce) {
  for (const std::size_t items : {1, 3, 2047, 2048}) {
    std::vector<int> taken(items);
    std::atomic<std::size_t> runs = 0;
    const auto take = [&](std::size_t first, std::size_t count) {
      ++runs;
      for (std::size_t item = first; item < first + count; ++item) ++taken.at(item);
    };
    copy_in_parts(items, 1 << 20, take, 5);
    EXPECT_THAT(taken, testing::Each(1));
    EXPECT_EQ(runs, std::min<std::size_t>(items, 5));
  }
}

TEST(LargeCopy, ThrowsTheFirstRunsFailureWithTheCallersKind) {
  const ErrorScope errors(ErrorKind::input);
  const auto fail_late = [](std::size_t first, std::size_t /*count*/) {
    if (first >= 2) throw Error("it ends at {}", first);
  };
  try {
    copy_in_parts(4, 1 << 20, fail_late, 4);
    ADD_FAILURE() << "nothing was thrown";
  } catch (const Error& failure) {
    EXPECT_STREQ(failure.what(), "it ends at 2");
    EXPECT_EQ(failure.kind(), ErrorKind::input);
  }
}

}  // namespace
}  // namespace stereoscope
