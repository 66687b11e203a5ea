#pragma once

#include <string_view>
#include <vector>

#include "compute/pipeline/stereo_pipeline.hpp"
#include "source/source_info.hpp"

namespace stereoscope::bench {

/// How far an output may stray from the reference.
struct Tolerance {
  int levels = 2;
  bool edges = true;  ///< False leaves out the source's outer pixels, which libraries get wrong.
};

/// A few different RGGB pairs, and the maps of a distorted, misaligned rig.
class Workload {
 public:
  static constexpr std::size_t inputs = 4;

  explicit Workload(Size size);

  [[nodiscard]] const RawFormat& format() const { return format_; }
  [[nodiscard]] const RemapTable& table(std::size_t eye) const { return tables_.at(eye); }
  [[nodiscard]] std::size_t eye_offset(std::size_t eye) const {
    return eye * round_up(format_.frame_bytes(), 256);
  }
  [[nodiscard]] const std::vector<std::uint8_t>& bytes(std::size_t input) const {
    return inputs_.at(input);
  }
  [[nodiscard]] std::size_t pair_bytes() const { return eye_offset(max_eyes); }

  /// Every step of colour processing, with values as a camera has them.
  static ColourSettings colour();

  /// For the window's pipeline.
  [[nodiscard]] PipelineSetup setup() const;
  /// What a source of these pairs says of itself.
  [[nodiscard]] SourceInfo info() const;
  /// Copies inputs into `count` of a pool's buffers.
  [[nodiscard]] std::vector<FramePair> load(FramePool& pool, std::size_t count = inputs) const;

  /// Throws, naming `row`, unless pixels spread over the output match the reference.
  void check(std::string_view row, const Image& output, const Frame& input, std::size_t eye,
             Demosaic method, Tolerance tolerance = {}, const Grade& grade = {}) const;

 private:
  RawFormat format_;
  std::vector<RemapTable> tables_;
  std::vector<std::vector<std::uint8_t>> inputs_;
};

}  // namespace stereoscope::bench
