#include "support/recordings.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "io/recording/recording_writer.hpp"

namespace stereoscope::test {

std::string in_tests(const std::string& relative) {
  // The second serves a program that was built elsewhere.
  const std::string where_built = STEREOSCOPE_TESTS_FOLDER "/" + relative;
  return std::filesystem::exists(where_built) ? where_built : "tests/" + relative;
}

Samples numbered(const RawFormat& format, std::size_t pair, std::size_t eye) {
  return Samples::of(format, [&](int index, int y) {
    return static_cast<int>((pair + 101 * eye + 1237 * index + 4099 * y) % (1U << format.bits));
  });
}

std::string write_recording(const std::string& path, const RawFormat& format, std::size_t pairs,
                            mcap::Compression compression,
                            std::shared_ptr<const StoredCalibration> calibration) {
  RecordingWriter writer(path, IfExists::replace, max_eyes, compression);
  HeldPair held{.setup = std::make_shared<RecordingSetup>(RecordingSetup{
                    .eyes = {{format}, {format}}, .calibration = std::move(calibration)})};
  FramePool pool(format.frame_bytes(), max_eyes);
  for (std::size_t number = 0; number < pairs; ++number) {
    FramePair pair;
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      pair.eyes.at(eye).buffer = pool.acquire();
      std::ranges::copy(numbered(format, number, eye).bytes(), pair.eyes.at(eye).buffer.data());
    }
    held.copy(pair);
    held.note.time += std::chrono::milliseconds(10);
    writer.add(held, 0);
  }
  writer.finish(0);
  return path;
}

std::vector<Played> play_all(const std::string& source, const ReplayOptions& options) {
  const std::unique_ptr<Replay> replay = open_recording(source, options);
  std::vector<Played> played;
  for (std::size_t index = 0; index < replay->info().pairs;) {
    try {
      FramePool pool(replay->info().buffer_bytes, 1);
      const FramePair pair = replay->read(index, pool.acquire());
      Played& copy = played.emplace_back(Played{.note = replay->note()});
      for (std::size_t eye = 0; eye < replay->info().eyes.size(); ++eye)
        copy.eyes.at(eye) = Samples::read(pair.eyes.at(eye).view());
      ++index;
    } catch (const ShapeChanged&) {
      replay->adopt_shape();
    } catch (const Error&) {
      ++index;
    }
  }
  return played;
}

std::vector<std::size_t> numbers_of(const std::vector<Played>& pairs) {
  std::vector<std::size_t> numbers;
  for (const Played& pair : pairs) {
    const std::size_t number = numbers.emplace_back(pair.eyes[0].values.at(0));
    for (std::size_t eye = 0; eye < max_eyes; ++eye) {
      const Samples& frame = pair.eyes.at(eye);
      EXPECT_TRUE(frame.values == numbered(frame.format, number, eye).values) << number;
    }
  }
  return numbers;
}

std::vector<std::size_t> first_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

}  // namespace stereoscope::test
