#include <cstring>

#include "io/mcap/compression.hpp"
#include "sink/recorder.hpp"
#include "support/recordings.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;
using mcap::Compression;

constexpr RawFormat tiny{{8, 4}, Pattern::rggb, 16};

struct Range {
  std::size_t begin, end;
};

/// From the specification, and not through our reader.
std::vector<Range> chunks_in(const std::string& file) {
  std::vector<Range> chunks;
  for (std::size_t at = 8; at + 9 < file.size();) {
    std::uint64_t length = 0;
    std::memcpy(&length, &file[at + 1], sizeof length);
    if (file[at] == 6) chunks.push_back({at, at + 9 + length});
    at += 9 + length;
  }
  return chunks;
}

class Damage : public testing::TestWithParam<Compression>, public Folder {
 protected:
  static constexpr std::size_t pairs = 5;

  /// Every chunk outside `hit` must play, and a loss must not pass in silence.
  void expect_the_rest_to_play(const std::string& content, Range hit) {
    std::vector<std::size_t> intact;
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      if (chunks_[pair].end <= hit.begin || chunks_[pair].begin >= hit.end) intact.push_back(pair);
    }
    const std::string damaged = write("damaged.mcap", content);
    if (intact.empty()) {
      EXPECT_THAT(error_of([&] { play_all(damaged); }), HasSubstr("damaged.mcap holds no"));
      return;
    }
    std::vector<std::size_t> numbers;
    std::size_t listed = 0;
    const std::string log = log_of([&] {
      numbers = numbers_of(play_all(damaged));
      listed = open_recording(damaged, {})->info().pairs;
    });
    EXPECT_THAT(numbers, testing::IsSupersetOf(intact)) << hit.begin << " to " << hit.end;
    // The player tells of those that are listed and fail.
    EXPECT_TRUE(listed == pairs || !log.empty()) << hit.begin << " to " << hit.end;
  }

  std::string whole_ = read_file(write_recording(path("whole.mcap"), tiny, pairs, GetParam()));
  std::vector<Range> chunks_ = chunks_in(whole_);
  std::mt19937 random_{7};
};

TEST_P(Damage, CutAnywhere) {
  ASSERT_EQ(chunks_.size(), pairs);
  for (std::size_t length = 0; length < whole_.size(); length += 1 + random_() % 100)
    expect_the_rest_to_play(whole_.substr(0, length), {length, whole_.size()});
}

TEST_P(Damage, AnyByteOfAnyHeaderChangedWithNoIndexToHelp) {
  const std::string unfinished = whole_.substr(0, chunks_.back().end);
  for (const Range range : {Range{0, 100}, {chunks_[1].end - 4, chunks_[2].begin + 60}}) {
    for (std::size_t at = range.begin; at < range.end; ++at) {
      std::string content = unfinished;
      content[at] = static_cast<char>(content[at] ^ 1 << random_() % 8);
      expect_the_rest_to_play(content, {at, at + 1});
    }
  }
}

TEST_P(Damage, AStretchOverwrittenOrMissing) {
  for (int turn = 0; turn < 150; ++turn) {
    const std::size_t length = 1 + random_() % (chunks_[0].end - chunks_[0].begin);
    const std::size_t at = random_() % (whole_.size() - length);
    std::string filling(turn % 3 == 0 ? 0 : length, '\0');
    if (turn % 3 == 1) std::ranges::generate(filling, [&] { return static_cast<char>(random_()); });
    expect_the_rest_to_play(std::string(whole_).replace(at, length, filling), {at, at + length});
  }
}

INSTANTIATE_TEST_SUITE_P(Recording, Damage, testing::ValuesIn(all_values<Compression>()),
                         [](const auto& each) { return std::string(name_of(each.param)); });

class Survival : public testing::Test, public Folder {
 protected:
  /// Records 200 pairs of 6 KB with room for only some.
  void expect_a_clear_end(std::vector<std::string> command, const std::string& cause) {
    write_recording(path("in.mcap"), {{64, 48}}, 200);
    command.insert(command.end(),
                   {program(), "record", path("in.mcap"), "-o", path("disk/out.mcap")});
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 1);
    const std::vector<std::size_t> numbers = numbers_of(play_all(path("disk/out.mcap")));
    EXPECT_GT(numbers.size(), 20);
    EXPECT_EQ(numbers, first_numbers(numbers.size()));
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(cause), HasSubstr("Free some space"),
                                   HasSubstr(fmt::format("first {} pairs", numbers.size()))));
  }

  std::string keep_ = write("disk/keep", "");
};

TEST_F(Survival, ADamagedMiddleIsReportedAndTheRestIsExported) {
  std::string content = read_file(write_recording(path("a.mcap"), {{64, 48}}, 5));
  const std::vector<Range> chunks = chunks_in(content);
  content[chunks[2].end - 100] ^= 1;
  Outcome outcome = run_stereoscope({"export", write("a.mcap", content), "-o", path("a")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("leaving out pair 2"), HasSubstr("wrote 4")));

  content.erase(chunks[2].begin, 500);
  content.resize(content.size() - 10);
  outcome = run_stereoscope({"export", write("b.mcap", content), "-o", path("b")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("is cut short"), HasSubstr("1 among them are lost"),
                                 HasSubstr("wrote 4")));
}

TEST_F(Survival, TheCalibrationHasASecondCopy) {
  const auto calibration = std::make_shared<StoredCalibration>(
      StoredCalibration{false, {{"rig.yml", "the only numbers"}}});
  std::string content = read_file(write_recording(path("a.mcap"), tiny, 3, {}, calibration));
  content[content.find("only numbers")] = 'O';
  EXPECT_EQ(open_recording(write("a.mcap", content), {})->setup().calibration->files.at(0).content,
            "the only numbers");
  content[content.find("only numbers")] = 'O';
  EXPECT_THAT(log_of([&] { EXPECT_EQ(play_all(write("a.mcap", content)).size(), 3); }),
              HasSubstr("has lost its calibration"));
}

TEST_F(Survival, ALongFileWithNoIndexIsSoughtExactly) {
  constexpr std::size_t pairs = 2500;
  const std::string content = read_file(write_recording(path("a.mcap"), tiny, pairs));
  const auto replay = open_recording(write("a.mcap", content.substr(0, content.size() - 1)), {});
  ASSERT_EQ(replay->info().pairs, pairs);
  FramePool pool(replay->info().buffer_bytes, 1);
  for (const std::size_t index : {2499, 0, 1023, 1024, 1025, 1026, 1025, 2047, 2048, 2050, 3})
    EXPECT_EQ(Samples::read(replay->read(index, pool.acquire()).eyes[0].view()).values[0], index);
}

TEST_F(Survival, ANewerVersionIsRefusedByName) {
  std::string content = read_file(write_recording(path("a.mcap"), tiny, 1));
  content = replaced(content, "\"version\":1", "\"version\":2");
  constexpr std::size_t checksum_field = 33;
  content.replace(chunks_in(content).at(0).begin + checksum_field, 4, 4, '\0');
  EXPECT_THAT(error_of([&] { play_all(write("a.mcap", content)); }),
              AllOf(HasSubstr("version 2"), HasSubstr("Update")));
}

TEST_F(Survival, PackedDataCannotOutgrowWhatItClaims) {
  const std::string zeros(1 << 20, '\0');
  for (const Compression compression : {Compression::lz4, Compression::zstd}) {
    std::string packed;
    std::string room;
    const std::string_view frame =
        mcap::compress(compression, std::array{std::string_view(zeros)}, packed);
    EXPECT_THAT(error_of([&] { mcap::decompress(compression, frame, 1000, room); }),
                HasSubstr("more than 1000 bytes"));
    EXPECT_LE(room.size(), 1001);
    EXPECT_TRUE(mcap::decompress(compression, frame, zeros.size(), room) == zeros);
  }
}

TEST_F(Survival, ASizeLimitGivesAClearErrorAndAReadableFile) {
  SKIP_FOR(needs_linux("size limits"));
  expect_a_clear_end({"prlimit", "--fsize=400000"}, "File too large");
}

TEST_F(Survival, AFullDiskGivesAClearErrorAndAReadableFile) {
  SKIP_FOR(needs_linux("mounts"));
  const std::vector<std::string> isolated{"unshare", "--map-root-user", "--mount", "sh", "-c"};
  std::vector<std::string> command = isolated;
  command.insert(command.end(), {R"(mount -t tmpfs none "$0")", path("disk")});
  SKIP_FOR(run(command).status == 0 ? "" : "this needs the right to make a mount namespace");
  command = isolated;
  command.insert(command.end(), {R"(mount -t tmpfs -o size=400k none "$0" && "$@"; status=$?
                                    cp "$0/out.mcap" "$0.mcap"; umount "$0"; mv "$0.mcap" "$0/out.mcap"
                                    exit $status)",
                                 path("disk")});
  expect_a_clear_end(command, "No space left");
}

}  // namespace
}  // namespace stereoscope::test
