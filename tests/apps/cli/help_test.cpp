#include <map>

#include "base/text.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

TEST(Help, EachCommandListsTheReleasedOptionsThatAffectIt) {
  const std::map<std::string, std::string> flags_by_commands{
      {"view export record histogram check maps info list bench",
       "-h,--help --version --config --json -q,--quiet -v,--verbose"},
      {"view export record histogram check maps info bench", "--size"},
      {"view export record histogram check info",
       "--pixel-format --bayer --bits --packing --stride --offset --split --flip --rotate "
       "--exposure --gain --fps --region --trigger --set --pair --tolerance --topics"},
      {"view export record check maps info",
       "--calib --maps --alpha --lens-model --cameras --calib-keys --binning --crop --unit"},
      {"view export histogram bench", "--engine"},
      {"view export record histogram check bench", "--frames"},
      {"view export record",
       "--demosaic --no-rectify --black --white --white-balance --colour-matrix,--color-matrix "
       "--gamma --match-gain --rectify"},
      {"view export", "--stats --trace --layout --swap-eyes --mirror --convergence"},
      {"view export record maps", "--overwrite"},
      {"view",
       "--interop --vsync --window --full-screen --ui-scale --no-overlay --show --guides "
       "--histogram --screenshot --record"},
      {"view record", "--compression --keep-last --keep-memory --speed"},
      {"view export record histogram check", "--start"},
      {"export record maps", "-o,--output"},
      {"export", "--depth"},
      {"record", "--duration"},
      {"bench", "--suite --rows --seconds --flip-ms"},
  };
  for (const char* command :
       {"view", "export", "record", "histogram", "check", "maps", "info", "list", "bench"}) {
    const std::string help = run_stereoscope({command, "--help"}).out;
    EXPECT_THAT(help, Not(HasSubstr("  sources")));
    for (const auto& [commands, flags] : flags_by_commands) {
      for (const std::string_view flag : split(flags, " ")) {
        EXPECT_EQ(contains(help, "\n  " + std::string(flag) + ' '), contains(commands, command))
            << command << ' ' << flag;
      }
    }
  }
}

TEST(Help, DepthListsItsOwnOptionsAndThoseOfItsSource) {
  EXPECT_THAT(
      run_stereoscope({"depth", "--help"}).out,
      AllOf(HasSubstr("\n  --disparities "), HasSubstr("\n  --write "), HasSubstr("\n  --unit "),
            HasSubstr("\n  --bayer "), Not(HasSubstr("--no-rectify"))));
}

}  // namespace
}  // namespace stereoscope::test
