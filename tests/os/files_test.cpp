#include "os/files.hpp"

#include <nlohmann/json.hpp>

#include "os/folders.hpp"
#include "os/new_file.hpp"
#include "os/temporary_file.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

class OsFiles : public testing::Test, public Folder {};

TEST_F(OsFiles, EveryByteIsKeptUnderAnyName) {
  const std::string bytes("\r\n\n\x1A\0end", 8);
  const std::string name = path("Größe 立体 🎥.bin");
  write_file(name, bytes);
  EXPECT_EQ(InputFile(name).read_some(0, 99), bytes);
  // Linux's own tools see the same name.
  EXPECT_EQ(run({"cat", name}).out, bytes);
}

TEST_F(OsFiles, AFileIsReplacedInOneStepAndGrowsOnAfterIt) {
  write("a", "old");
  {
    NewFile dropped(path("a"), IfExists::replace);
    dropped.append(std::array<std::string_view, 1>{"never"});
  }
  NewFile file(path("a"), IfExists::replace);
  file.append(std::array<std::string_view, 3>{"n", "", "ew"});
  EXPECT_EQ(read_file(path("a")), "old");
  file.publish();
  file.append(std::array<std::string_view, 1>{"er"});
  EXPECT_EQ(InputFile(path("a")).read_some(0, 99), "newer");
  EXPECT_EQ(entries_of(path()).size(), 1);
}

TEST_F(OsFiles, ANameThatIsTakenMeanwhileIsRefusedOrNumbered) {
  NewFile refusing(path("a.txt"), IfExists::refuse);
  NewFile numbering(path("a.txt"), IfExists::number);
  write("a.txt", "mine");
  EXPECT_THAT(error_of([&] { refusing.write_whole("1"); }), HasSubstr("is already there"));
  numbering.write_whole("2");
  EXPECT_EQ(read_file(path("a.txt")), "mine");
  EXPECT_EQ(read_file(path("a_2.txt")), "2");
}

TEST_F(OsFiles, OffsetsPassFourGigabytes) {
  constexpr std::uint64_t far_in = (std::uint64_t{1} << 32) + 5;
  ASSERT_EQ(run({"dd", "if=" + write("tail", "tail"), "of=" + path("large"), "bs=1",
                 fmt::format("seek={}", far_in)})
                .status,
            0);
  const InputFile file(path("large"));
  EXPECT_EQ(file.size(), far_in + 4);
  EXPECT_EQ(file.read_some(far_in, 99), "tail");
}

TEST_F(OsFiles, TheProgramTakesPathsOfSixHundredCharacters) {
  std::string deep;
  for (int level = 0; level < 6; ++level) deep += std::string(96, 'd') + "é/";
  for (const char* name : {"left_0.pgm", "left_1.pgm", "right_0.pgm", "right_1.pgm"})
    write(deep + name, "P5 16 16 255\n" + std::string(256, 'x'));
  const Outcome outcome = run_stereoscope(
      {"export", path(deep + "left*"), path(deep + "right*"), "-o", path(deep + "out"), "--json"});
  EXPECT_EQ(result_of(outcome).at("pairs_written"), 2);
  EXPECT_TRUE(is_taken(path(deep + "out/right_000001.png")));
}

TEST_F(OsFiles, ATemporaryFileLastsAsLongAsItsReader) {
  std::optional<InputFile> reader;
  std::string name;
  {
    TemporaryFile file;
    file.append("kept");
    reader.emplace(name = file.path());
  }
  EXPECT_EQ(reader->read_some(0, 99), "kept");
  reader.reset();
  EXPECT_FALSE(is_taken(name));
  {
    TemporaryFile file(TemporaryFile::Reader::library);
    file.append("for fopen");
    EXPECT_EQ(read_file(name = file.path()), "for fopen");
  }
  EXPECT_FALSE(is_taken(name));
}

}  // namespace
}  // namespace stereoscope::test
