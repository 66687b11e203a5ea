#include "base/error.hpp"

#include "compute/pipeline/machine.hpp"
#include "io/calib/load_calibration.hpp"
#include "os/files.hpp"
#include "os/new_file.hpp"
#include "os/thread.hpp"
#include "source/live/live_source.hpp"
#include "source/replay/replay.hpp"
#include "source/stored/file_reader.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

std::pair<ErrorKind, std::string> kind_and_option(const std::function<void()>& work) {
  try {
    work();
  } catch (const Exception& failure) {
    return {failure.kind(), failure.option()};
  }
  return {ErrorKind::other, "no error"};
}

TEST(ErrorKinds, AMissingFileHasTheKindOfWhatItWasFor) {
  const Folder folder;
  const std::string absent = folder.path("absent");
  CalibrationOptions calibration;
  calibration.calib = {absent};
  EXPECT_THAT(kind_and_option([&] { open_files({absent}, {}); }),
              testing::Pair(ErrorKind::input, ""));
  EXPECT_THAT(kind_and_option([&] { open_recording(absent, {}); }),
              testing::Pair(ErrorKind::input, ""));
  EXPECT_THAT(kind_and_option([&] { load_calibration(calibration, {}); }),
              testing::Pair(ErrorKind::calibration, ""));
  EXPECT_THAT(kind_and_option([&] { write_file(absent + "/file", ""); }),
              testing::Pair(ErrorKind::output, ""));
  const CameraOpener unplugged = []() -> std::unique_ptr<Camera> { throw Error("it is gone"); };
  EXPECT_THAT(kind_and_option([&] { const LiveSource source({unplugged}, {}); }),
              testing::Pair(ErrorKind::camera, ""));
  EXPECT_THAT(kind_and_option([&] { const InputFile file(absent); }),
              testing::Pair(ErrorKind::other, ""));
}

TEST(ErrorKinds, TheOptionIsTheOneThatTheRemedyNames) {
  Folder folder;
  const std::string raw = folder.write("frame.raw", std::string(4096, 'x'));
  EXPECT_THAT(kind_and_option([&] { open_files({raw}, {}); }),
              testing::Pair(ErrorKind::input, "size"));
  FileOptions split;
  split.split = Split::top_bottom;
  EXPECT_THAT(kind_and_option([&] {
                open_files({raw, raw}, split);
              }),
              testing::Pair(ErrorKind::usage, "split"));
  EXPECT_THAT(kind_and_option([&] { check_new_file(raw, IfExists::refuse); }),
              testing::Pair(ErrorKind::output, "overwrite"));
  EXPECT_THAT(kind_and_option([] { static_cast<void>(Machine{}.candidates({EngineKind::gl})); }),
              testing::Pair(ErrorKind::device, "engine"));
}

TEST(ErrorKinds, AThreadInheritsTheKind) {
  const ErrorScope errors(ErrorKind::camera);
  EXPECT_THAT(kind_and_option([] { start_task([] { throw Error("it is gone"); }).get(); }),
              testing::Pair(ErrorKind::camera, ""));
}

}  // namespace
}  // namespace stereoscope::test
