#pragma once

#include "source/replay/replay.hpp"
#include "support/frames.hpp"

namespace stereoscope::test {

/// A path under the project's tests folder.
std::string in_tests(const std::string& relative);

/// What tests/peers/ros_peers.py and the fixture hold too: unlike for each pair and eye.
Samples numbered(const RawFormat& format, std::size_t pair, std::size_t eye);

/// Of numbered pairs, 10 ms apart. Gives the path.
std::string write_recording(const std::string& path, const RawFormat& format, std::size_t pairs,
                            mcap::Compression compression = mcap::Compression::none,
                            std::shared_ptr<const StoredCalibration> calibration = nullptr);

struct Played {
  std::array<Samples, max_eyes> eyes;
  PairNote note;
};

/// Every pair that can be read.
std::vector<Played> play_all(const std::string& source, const ReplayOptions& options = {});

/// The number of each pair, as its pixels tell. A pair that is not whole fails the test.
std::vector<std::size_t> numbers_of(const std::vector<Played>& pairs);
std::vector<std::size_t> first_numbers(std::size_t count);

}  // namespace stereoscope::test
