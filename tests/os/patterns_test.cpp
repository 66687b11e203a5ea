// On Linux the C library expands patterns, so these hold our own code for Windows to its results.
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "support/testing.hpp"
#include "support/working_folder.hpp"

namespace stereoscope::test {
namespace {

class Patterns : public testing::Test, public Folder {
 protected:
  void SetUp() override {
    for (const char* name :
         {"a1.png", "a2.png", "a10.png", "b1.tif", "b1.tiff", ".a3.png", "左 1.png",
          "cam0/data/1.raw", "cam1/data/2.raw", "cam1/other/3.raw", "[x] {y,z}/~4.raw"})
      write(name, "");
  }

  [[nodiscard]] std::string matches(const std::string& pattern) const {
    const WorkingFolder here(path());
    const auto name = [](const std::filesystem::path& match) { return match.generic_string(); };
    return join(sorted_unique(transformed(expand_glob(pattern), name)), "|");
  }
};

TEST_F(Patterns, MatchAsAShellDoes) {
  for (const auto& [pattern, expected] : std::vector<std::pair<std::string, std::string>>{
           {"a*.png", "a1.png|a10.png|a2.png"},
           {"a?.png", "a1.png|a2.png"},
           {"*1*0*", "a10.png"},
           {"*.tif", "b1.tif"},
           {"*3.png", ""},
           {".a*", ".a3.png"},
           {"左*", "左 1.png"},
           {"[ab]1.*", "a1.png|b1.tif|b1.tiff"},
           {"a[2-9].png", "a2.png"},
           {"a[!2].png", "a1.png"},
           {"a[1", ""},
           {"{a2,b1}.{png,tif{,f}}", "a2.png|b1.tif|b1.tiff"},
           {"cam*/data/*", "cam0/data/1.raw|cam1/data/2.raw"},
           {"*/other", "cam1/other"},
           {"cam0/../a2*", "cam0/../a2.png"},
           {"a1.png", "a1.png"},
           {"absent/*", ""},
           {"a1.png/*", ""}})
    EXPECT_EQ(matches(pattern), expected) << pattern;
}

TEST_F(Patterns, AnEscapedPathMatchesItself) {
  EXPECT_EQ(matches(escape_for_glob("[x] {y,z}") + "/*"), "[x] {y,z}/~4.raw");
  const std::filesystem::path whole = path("[x] {y,z}/~4.raw");
  EXPECT_THAT(expand_glob(escape_for_glob(whole)), ElementsAre(whole));
}

TEST_F(Patterns, ATildeIsTheHomeFolder) {
  const char* variable = on_linux() ? "HOME" : "USERPROFILE";
  const std::string before = setting(variable);
  set_variable(variable, path("cam0"));
  const std::vector<std::filesystem::path> found = expand_glob("~/*/1.raw");
  set_variable(variable, before);
  EXPECT_THAT(found, ElementsAre(path("cam0/data/1.raw")));
}

}  // namespace
}  // namespace stereoscope::test
