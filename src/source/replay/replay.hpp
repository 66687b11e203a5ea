#pragma once

#include <atomic>

#include "io/recording/pair_note.hpp"
#include "source/pair_reader.hpp"

namespace stereoscope {

struct ReplayOptions {
  /// Its patterns, bits and word packing overrule the file's, and it may split a lone topic.
  FileOptions files;
  std::vector<std::string> topics;  ///< Left, then right; empty to find them.
};

/// What is known of a recording as a whole.
struct ReplayFacts {
  std::optional<int> version;  ///< Of our format; nothing for another program's bag.
  std::vector<std::string> topics;
  Duration length{};
  std::uint64_t unrecorded = 0;  ///< Pairs left out for a slow disk.
  std::uint64_t lost = 0;        ///< Pairs that were written, and cannot be found.
  PairNote last;
};

/// The pairs of one of our recordings, or of another program's ROS bag.
class Replay : public PairReader {
 public:
  void adopt_shape() final;

  /// A pair with another calibration counts as one of another shape, unless the user's replaces it.
  /// For any thread.
  void set_calibration_replaced(bool replaced) { calibration_replaced_ = replaced; }
  /// The recorded options that count as a part of the calibration. Set them before playing.
  void set_calibration_keys(std::vector<std::string> keys) { calibration_keys_ = std::move(keys); }

  /// For the pairs that `info` describes.
  [[nodiscard]] const RecordingSetup& setup() const { return setup_; }
  /// Of the last pair read.
  [[nodiscard]] const PairNote& note() const { return note_; }
  [[nodiscard]] const ReplayFacts& facts() const { return facts_; }

 protected:
  struct LoadedPair {
    PairNote note;
    RecordingSetup setup;
    std::array<const std::uint8_t*, max_eyes> pixels{};  ///< Without padding.
  };

  explicit Replay(const FileOptions& overrides) : overrides_(overrides) {}
  /// Takes the shape of the first pair that can be read. `name` is for messages.
  void open(const std::string& name, std::size_t pairs);

  ReplayFacts facts_;

 private:
  /// The pixels last until the next call. Throws for damage.
  virtual LoadedPair load(std::size_t index) = 0;

  void fill(std::size_t index, std::uint8_t* buffer) final;
  void label(FramePair& pair) const final;

  FileOptions overrides_;
  RecordingSetup setup_;
  RecordingSetup next_setup_;
  std::array<std::size_t, max_eyes> offsets_{};
  PairNote note_;
  std::vector<std::string> calibration_keys_;
  std::atomic<bool> calibration_replaced_ = false;
};

/// Whether the source is a recording or a bag: a file, or a folder or glob of a bag's parts.
bool is_recording(const std::string& source);

/// Warns of whatever is lost. Throws if no pair can be read.
std::unique_ptr<Replay> open_recording(const std::string& source, const ReplayOptions& options);

}  // namespace stereoscope
