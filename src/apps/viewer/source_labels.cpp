#include "apps/viewer/source_labels.hpp"

#include <fmt/format.h>

#include "base/passwords.hpp"
#include "source/stored/file_reader.hpp"

namespace stereoscope {

SourceLabels::SourceLabels(const CaptureCore& capture) : capture_(&capture) {
  for (const std::string& source : capture.input().options().sources)
    names_.push_back(source == "-" ? "standard input" : hide_passwords(source));
  const SourceInfo info = capture.source().info();
  pairs_ = info.pairs;
  fps_ = info.fps.value_or(0);
}

std::string SourceLabels::name(std::size_t eye, const std::optional<FramePair>& pair) const {
  if (const FrameFiles* files = capture_->input().files(); files != nullptr && pair)
    return files->path_of(pair->index, eye).string();
  if (names_.empty()) return {};
  return eye == 0 ? names_.front() : names_.back();
}

std::string SourceLabels::number(std::size_t index) const {
  return pairs_ == 0 ? fmt::format("Pair {}", index)
                     : fmt::format("Pair {} ({} of {})", index, index + 1, pairs_);
}

std::optional<Duration> SourceLabels::time(const FramePair& pair) const {
  if (const std::optional<std::int64_t> time = capture_->describe(pair).time_ns)
    return std::chrono::nanoseconds(*time);
  if (fps_ <= 0) return std::nullopt;
  return from_milliseconds(1000 * static_cast<double>(pair.index) / fps_);
}

}  // namespace stereoscope
