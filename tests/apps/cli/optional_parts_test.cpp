// These hold in a build with the parts and in one without.
#include "base/optional_parts.hpp"

#include <nlohmann/json.hpp>

#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

TEST(OptionalParts, InfoSaysWhichThisBuildHasAndTheRestAreRefusedWithTheRemedy) {
  const nlohmann::json parts =
      result_of(run_stereoscope({"info", "--json"})).at("machine").at("optional_parts");
  EXPECT_EQ(parts.size(), count_of<OptionalPart>);

  const Outcome camera = run_stereoscope({"info", "aravis:Fake_1"});
  const bool has_aravis = parts.at("aravis").at("available");
  EXPECT_EQ(camera.status, has_aravis ? 0 : 1);
  EXPECT_EQ(camera.err.find("-DSTEREOSCOPE_ARAVIS=ON") == std::string::npos, has_aravis);
  EXPECT_THAT(camera.err, HasSubstr(parts.at("aravis").at("problem").get<std::string>()));

  Folder folder;
  const Outcome file = run_stereoscope({"info", folder.write("cut.dng", {"II*\0\10\0\0\0", 8})});
  EXPECT_EQ(file.status, 1);
  EXPECT_THAT(file.err, HasSubstr(parts.at("libraw").at("available") ? "LibRaw cannot read"
                                                                     : "-DSTEREOSCOPE_LIBRAW=ON"));
}

}  // namespace
}  // namespace stereoscope::test
