#include "compatibility/released.hpp"

namespace stereoscope::test {
namespace {

TEST(ReleasedLibrary, AProgramRunsUnchangedWithEitherHeader) {
  for (const char* client : {"client_of_released_header", "client_of_current_header"}) {
    const Outcome outcome = run({beside_the_tests(client), in_tests("fixtures/version-1.mcap")});
    EXPECT_EQ(outcome.status, 0) << client << ": " << outcome.err;
    EXPECT_THAT(outcome.out, has_pattern("^pushed 2 pairs, read 3\r?\n$")) << client;
  }
}

TEST(ReleasedLibrary, KeepsItsNameAndItsSymbols) {
  SKIP_FOR(needs_linux("library, the only one that was released"));
  const std::string library = beside_the_tests("libstereoscope.so.0");
  EXPECT_THAT(run({"readelf", "--dynamic", library}).out, HasSubstr("[libstereoscope.so.0]"));
  const std::vector<std::string> symbols = words_in(read_file(released("symbols.txt")), "\r\n");
  EXPECT_FALSE(symbols.empty());
  EXPECT_THAT(words_in(run({"nm", "--dynamic", "--defined-only", library}).out, " \n"),
              testing::IsSupersetOf(symbols));
}

}  // namespace
}  // namespace stereoscope::test
