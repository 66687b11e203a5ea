// Untidy folders keep their order, partners and times.
#include "source/player.hpp"
#include "source/stored/file_reader.hpp"
#include "support/frames.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using namespace std::chrono_literals;
using Numbers = std::vector<int>;

/// A left frame's samples are its pair's number, and a right frame's are this much more.
constexpr int right_mark = 100;
constexpr std::int64_t in_2023_ms = 1'700'000'000'000;

std::string frames(const Numbers& values) {
  std::string bytes;
  for (const int value : values) bytes += Samples::flat({{8, 4}}, value, value, value).pgm();
  return bytes;
}

/// Frame `number` of a stream with the eyes in turn.
int in_turn(int number) { return number / 2 + right_mark * (number % 2); }

Numbers values_from(int first, int count, const std::function<int(int)>& value) {
  Numbers values;
  for (int i = first; i < first + count; ++i) values.push_back(value(i));
  return values;
}

std::string ser(const Numbers& values, const std::vector<std::int64_t>& times_ms) {
  const auto number = [](std::int64_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
    return text;
  };
  std::string bytes = "LUCAM-RECORDER";
  for (const int field : {0, 0, 0, 8, 4, 8, static_cast<int>(values.size())})
    bytes += number(field, 4);
  bytes.resize(178);
  for (const int value : values) bytes += std::string(32, static_cast<char>(value));
  // .NET's DateTime.UnixEpoch.Ticks.
  for (const std::int64_t time : times_ms) bytes += number(621355968000000000 + time * 10'000, 8);
  return bytes;
}

class FilePairs : public testing::Test, public Folder {
 protected:
  /// The numbers of the pairs that can be read. Each must have both its own eyes.
  Numbers play(const std::vector<std::string>& names, const FileOptions& options = {}) {
    Numbers numbers;
    times_.clear();
    log_ = log_of([&] {
      std::vector<std::string> sources;
      for (const std::string& name : names) sources.push_back(path(name));
      reader_ = open_files(sources, options);
      FramePool pool(reader_->info().buffer_bytes, 1);
      for (std::size_t index = 0; index < reader_->info().pairs; ++index) {
        error_of([&] {
          const FramePair pair = reader_->read(index, pool.acquire());
          numbers.push_back(*pair.eyes[0].view().data);
          if (reader_->info().eyes.size() == 2) {
            EXPECT_EQ(*pair.eyes[1].view().data, numbers.back() + right_mark) << names[0];
          }
          if (pair.own_time) times_.push_back(*pair.own_time - in_2023_ms * 1ms);
        });
      }
    });
    return numbers;
  }

  Numbers play_in_turn(const std::string& name) {
    return play({name}, {.split = Split::alternate});
  }

  std::unique_ptr<PairReader> reader_;
  std::vector<Duration> times_;
  std::string log_;
};

TEST_F(FilePairs, DecimalTimesSortPairAndReachThePairs) {
  for (const int i : {0, 1, 2, 3, 20, 21}) {
    write(fmt::format("l/{}.pgm", static_cast<double>(in_2023_ms + 50 * i) / 1e3), frames({i}));
    write(fmt::format("r/{}.pgm", static_cast<double>(in_2023_ms + 50 * i + 2) / 1e3),
          frames({i + right_mark}));
  }
  EXPECT_THAT(play({"l", "r"}), ElementsAre(0, 1, 2, 3, 20, 21));
  EXPECT_EQ(log_, "");
  EXPECT_THAT(times_, ElementsAre(0ms, 50ms, 100ms, 150ms, 1000ms, 1050ms));
  EXPECT_TRUE(reader_->info().timed);
  EXPECT_NEAR(reader_->info().fps.value(), 20, 1e-6);
  FramePool pool(reader_->info().buffer_bytes, 1);
  const FramePair pair = reader_->read(1, pool.acquire());
  EXPECT_EQ(pair.eyes[1].stamp.device_time, (in_2023_ms + 52) * 1ms);
  EXPECT_EQ(pair.skew, 2ms);

  write("l/preview.pgm", frames({99}));
  EXPECT_THAT(play({"l"}), ElementsAre(0, 1, 2, 3, 20, 21));
  EXPECT_THAT(log_, HasSubstr("preview.pgm"));
}

TEST_F(FilePairs, CountersGiveNoTimes) {
  for (const int i : {0, 1, 2}) write(fmt::format("l/{:010}.pgm", i), frames({i}));
  EXPECT_THAT(play({"l"}), ElementsAre(0, 1, 2));
  EXPECT_FALSE(reader_->info().timed);
  EXPECT_THAT(times_, ElementsAre());
}

TEST_F(FilePairs, ThePlayerWaitsOutAGapButNotForHours) {
  for (const auto& [gap, wait] : {std::pair(6s, 600s), {7200s, 1000s}}) {
    const std::string folder = std::to_string(gap.count());
    write(folder + "/1700000000.5.pgm", frames({0}));
    write(fmt::format("{}/{}.5.pgm", folder, 1'700'000'000 + gap.count()), frames({1}));
    play({folder});
    FramePool pool(reader_->info().buffer_bytes, 2);
    Player player(*reader_, {.fps = 1000, .speed = 0.01});
    const TimePoint before = Clock::now();
    const RunningSource running(player, pool, [] {});
    ASSERT_TRUE(eventually([&] { return player.next_due() > before + 500s; }));
    EXPECT_GE(player.next_due().value(), before + wait - 1ms);
    EXPECT_LE(player.next_due().value(), Clock::now() + wait);
  }
}

TEST_F(FilePairs, MissingAndEmptyFilesNeverSwapEyesInTurn) {
  const std::vector<std::function<std::string(int)>> namings{
      [](int i) { return fmt::format("f{:03}", i); },
      [](int i) { return fmt::format("f{}_cam7", i + 1); },
      [](int i) { return fmt::format("{:04}_{}", i / 2, i % 2); },
      [](int i) { return fmt::format("{}_{}", i % 2 == 0 ? "left" : "right", i / 2); },
      [](int i) { return fmt::format("{}{}", i, i % 2 == 0 ? "L" : "R"); },
      [](int i) { return fmt::format("take{}_{}", i < 6 ? "A" : "B", i < 6 ? i : i - 6); },
      [](int i) { return std::to_string(in_2023_ms + 17 * i); },
      [](int i) { return std::to_string(in_2023_ms + 50 * (i / 2) + 2 * (i % 2)); }};
  for (std::size_t way = 0; way < namings.size(); ++way) {
    const std::string folder = std::to_string(way);
    const auto name = [&](int i) { return folder + "/" + namings[way](i) + ".pgm"; };
    for (int i = 0; i < 16; ++i) write(name(i), frames({in_turn(i)}));
    EXPECT_THAT(play_in_turn(folder), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7)) << name(0);
    EXPECT_EQ(log_, "");
    for (const int lost : {3, 8}) std::filesystem::remove(path(name(lost)));
    write(name(0), "");
    EXPECT_THAT(play_in_turn(folder), ElementsAre(2, 3, 5, 6, 7)) << name(0);
    EXPECT_THAT(log_, HasSubstr("no partner"));
  }
}

TEST_F(FilePairs, FilesOfSeveralFramesKeepEyesInTurn) {
  for (const int length : {3, 4}) {
    const std::string folder = std::to_string(length);
    for (const int file : {0, 2, 3, 4}) {
      write(fmt::format("{}/part{}.pgm", folder, file),
            file == 3 ? "" : frames(values_from(file * length, length, in_turn)));
    }
  }
  EXPECT_THAT(play_in_turn("3"), ElementsAre(0, 3, 6));
  EXPECT_THAT(play_in_turn("4"), ElementsAre(0, 1, 4, 5, 8, 9));
  EXPECT_THAT(log_, HasSubstr("part3.pgm is empty"));

  write("uneven/0.pgm", frames(values_from(0, 3, in_turn)));
  write("uneven/1.pgm", frames(values_from(3, 2, in_turn)));
  write("uneven/3.pgm", frames(values_from(7, 5, in_turn)));
  EXPECT_THAT(play_in_turn("uneven"), ElementsAre(0, 1));
  EXPECT_THAT(log_, HasSubstr("unknown number of frames"));
}

TEST_F(FilePairs, ASerKeepsItsRateAndEyesThroughASplit) {
  Numbers values;
  std::vector<std::int64_t> times;
  for (const int i : {0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11}) {
    values.push_back(in_turn(i));
    times.push_back(in_2023_ms + 10 * i);
  }
  write("a.ser", ser(values, times));
  EXPECT_THAT(play_in_turn("a.ser"), ElementsAre(0, 1, 3, 4, 5));
  EXPECT_THAT(times_, ElementsAre(0ms, 20ms, 60ms, 80ms, 100ms));
  EXPECT_NEAR(reader_->info().fps.value(), 50, 1e-6);
}

TEST_F(FilePairs, AnyDelayBetweenEyesInTurnIsSound) {
  for (const int delay : {0, 2, 10, 15, 20}) {
    std::vector<std::int64_t> times;
    for (int i = 0; i < 12; ++i) times.push_back(in_2023_ms + 30 * (i / 2) + delay * (i % 2));
    write("a.ser", ser(values_from(0, 12, in_turn), times));
    EXPECT_THAT(play_in_turn("a.ser"), ElementsAre(0, 1, 2, 3, 4, 5)) << delay;
    EXPECT_EQ(log_, "");
  }
}

TEST_F(FilePairs, FoldersOfLongFilesPairFileByFile) {
  const auto left = [](int i) { return i; };
  const auto right = [](int i) { return i + right_mark; };
  for (int file = 0; file < 5; ++file) {
    write(fmt::format("l/left_{}.pgm", file), frames(values_from(3 * file, 3, left)));
    write(fmt::format("r/right_{}.pgm", file), frames(values_from(3 * file, 3, right)));
  }
  for (int file = 0; file < 3; ++file)
    write(fmt::format("longer/right_{}.pgm", file), frames(values_from(5 * file, 5, right)));
  write("whole.pgm", frames(values_from(0, 15, right)));
  for (const char* other : {"r", "longer", "whole.pgm"}) {
    EXPECT_EQ(play({"l", other}), values_from(0, 15, left));
    EXPECT_EQ(log_, "");
  }
  write("l/left_0.pgm", "");
  std::filesystem::remove(path("l/left_2.pgm"));
  for (const char* other : {"longer", "whole.pgm"})
    EXPECT_THAT(play({"l", other}), ElementsAre(3, 4, 5, 9, 10, 11, 12, 13, 14));
  write("r/right_3.pgm", frames(values_from(9, 2, right)));
  EXPECT_THAT(play({"l", "r"}), ElementsAre(3, 4, 5, 9, 10, 12, 13, 14));
  EXPECT_THAT(log_, HasSubstr("right_2 frame 0"));
}

TEST_F(FilePairs, AnEmptySerShiftsNoTimes) {
  for (int file = 0; file < 3; ++file) {
    const std::vector<std::int64_t> times{in_2023_ms + 20 * file, in_2023_ms + 20 * file + 10};
    write(fmt::format("l/{}.ser", file), file == 0 ? "" : ser({2 * file, 2 * file + 1}, times));
    write(fmt::format("r/{}.ser", file), ser({2 * file + 100, 2 * file + 101}, times));
  }
  EXPECT_THAT(play({"l", "r"}), ElementsAre(2, 3, 4, 5));
}

TEST_F(FilePairs, ALaterNameGivesItsOwnFormat) {
  const std::vector<RawFormat> formats{{{32, 16}, Pattern::rggb},
                                       {{32, 16}, Pattern::bggr},
                                       {{16, 32}, Pattern::rggb},
                                       {{32, 16}, Pattern::rggb, 12}};
  const std::array names{"1_32x16_rggb", "2_32x16_bggr", "3_16x32", "4_32x16_rggb_12bit"};
  for (std::size_t i = 0; i < names.size(); ++i)
    write(fmt::format("in/{}.raw", names.at(i)), Samples::flat(formats[i], 10, 20, 30).bytes());
  const std::unique_ptr<PairReader> reader = open_files({path("in")}, {});
  FramePool pool(1024, 1);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) {
      ASSERT_THROW(reader->read(i, pool.acquire()), ShapeChanged);
      reader->adopt_shape();
    }
    const FramePair pair = reader->read(i, pool.acquire());
    EXPECT_EQ(pair.eyes[0].format, formats[i]);
    EXPECT_EQ(Samples::read(pair.eyes[0].view()).values,
              Samples::flat(formats[i], 10, 20, 30).values);
  }
  EXPECT_THAT(log_of([&] { open_files({path("in")}, {.raw = {.pattern = Pattern::rggb}}); }),
              HasSubstr("2_32x16_bggr.raw names another format"));
}

TEST_F(FilePairs, APixelFormatLeavesAHeadersByteOrderAlone) {
  const Samples samples = Samples::noise({{8, 8}, Pattern::mono, 16});
  const std::string file = write("a.pgm", samples.pgm());
  const auto reader = open_files({file}, with_pixel_format({}, "Mono16", {file}));
  FramePool pool(reader->info().buffer_bytes, 1);
  EXPECT_EQ(Samples::read(reader->read(0, pool.acquire()).eyes[0].view()).values, samples.values);
}

TEST_F(FilePairs, EyesInAlternateColumnsComeApartInEveryStorage) {
  const auto expect_eyes = [](const Samples& both, const std::string& file,
                              const FileOptions& options) {
    const std::unique_ptr<PairReader> reader = open_files({file}, options);
    FramePool pool(reader->info().buffer_bytes, 1);
    const FramePair pair = reader->read(0, pool.acquire());
    for (const std::size_t eye : {0, 1}) {
      Numbers expected;
      for (std::size_t i = eye; i < both.values.size(); i += 2) expected.push_back(both.values[i]);
      EXPECT_EQ(Samples::read(pair.eyes.at(eye).view()).values, expected) << to_string(both.format);
      EXPECT_EQ(pair.eyes.at(eye).format.pattern, both.format.pattern);
    }
  };
  for (RawFormat format : every_storage()) {
    format.pattern = Pattern::grbg;
    const Samples both = Samples::noise(format);
    expect_eyes(both, write("both.raw", both.bytes()),
                {{format.size, format.pattern, format.bits, format.packing}, {}, Split::columns});
  }
  for (const auto& [name, bits, packing] : {std::tuple("Y8I", 8, Packing::none),
                                            {"Y12I", 12, Packing::pfnc},
                                            {"Y16I", 16, Packing::none}}) {
    const Samples both = Samples::noise({{64, 16}, Pattern::mono, bits, packing});
    const std::string plain = write("both.raw", both.bytes());
    expect_eyes(both, plain, with_pixel_format({{Size{32, 16}}}, name, {plain}));
    const std::string named = write(fmt::format("both_32x16_{}.raw", name), both.bytes());
    expect_eyes(both, named, with_pixel_format({}, "", {named}));
  }
}

}  // namespace
}  // namespace stereoscope::test
