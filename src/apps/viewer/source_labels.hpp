#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/capture_core.hpp"

namespace stereoscope {

/// What the window says of the open source and of its pairs.
class SourceLabels {
 public:
  /// Make it anew when the capture opens other sources.
  explicit SourceLabels(const CaptureCore& capture);

  /// As they were given, with no password.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The file that this eye's frame is in, or else its source's name.
  [[nodiscard]] std::string name(std::size_t eye, const std::optional<FramePair>& pair) const;
  /// 0 for cameras and pipes.
  [[nodiscard]] std::size_t pairs() const { return pairs_; }
  /// As "Pair 7 (8 of 300)": pairs count from 0, as in --start and in exported names.
  [[nodiscard]] std::string number(std::size_t index) const;
  /// Nothing if the source states neither times nor a rate.
  [[nodiscard]] std::optional<Duration> time(const FramePair& pair) const;

 private:
  const CaptureCore* capture_;
  std::vector<std::string> names_;
  std::size_t pairs_ = 0;
  double fps_ = 0;
};

}  // namespace stereoscope
