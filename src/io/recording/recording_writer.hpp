#pragma once

#include <map>

#include "io/mcap/writer.hpp"
#include "io/recording/pair_note.hpp"

namespace stereoscope {

/// A pair in memory of its own.
struct HeldPair {
  PairNote note;
  std::shared_ptr<const RecordingSetup> setup;
  std::vector<std::uint8_t> pixels;  ///< Each eye's rows in turn, without padding.

  /// Copies the pixels, with the formats that `setup` gives.
  void copy(const FramePair& pair);
  [[nodiscard]] RawView view(std::size_t eye) const;
};

/// Writes one recording. Every call blocks. The file gets its name with its first pair.
class RecordingWriter {
 public:
  RecordingWriter(const std::filesystem::path& path, IfExists if_exists, std::size_t eyes,
                  mcap::Compression compression);

  /// `unrecorded` counts the pairs left out so far.
  void add(const HeldPair& pair, std::uint64_t unrecorded);
  /// Ends the file as well as the disk allows, also after `add` has thrown.
  void finish(std::uint64_t unrecorded);

  [[nodiscard]] const NewFile& file() const { return file_; }

 private:
  using CalibrationPtr = std::shared_ptr<const StoredCalibration>;
  struct ContentLess {
    bool operator()(const CalibrationPtr& a, const CalibrationPtr& b) const;
  };

  /// Attaches it if it is new to this file.
  std::uint64_t number_of(const CalibrationPtr& calibration);
  void attach(const StoredCalibration& calibration, std::uint64_t number);

  NewFile file_;
  mcap::Writer writer_;
  std::uint64_t pairs_ = 0;
  std::uint64_t time_ = 0;
  std::map<CalibrationPtr, std::uint64_t, ContentLess> attached_;
  std::pair<CalibrationPtr, std::uint64_t> last_calibration_;
  std::array<std::string, max_eyes> words_;
  std::uint64_t synced_bytes_ = 0;
  TimePoint synced_;
};

}  // namespace stereoscope
