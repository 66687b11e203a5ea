#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "io/frames/sequence.hpp"

// Where frames stood in the stream that was recorded, before any file was lost.
namespace stereoscope {

using Positions = std::vector<std::uint64_t>;

/// How many periods after the first each time is. Empty unless they all keep to one period.
Positions positions_by_time(const std::vector<double>& seconds, double period);

/// Each file's position among the files, from 0, by the numbers or times in their names.
Positions file_positions(const std::vector<FileSpan>& files);

/// The frames in a whole file, if the recorder wrote the same number to each.
std::optional<std::size_t> usual_count(const std::vector<FileSpan>& files);

/// Each frame's position. An unreadable file of several frames has none, and nor has any frame
/// after a loss of unknown length.
std::vector<std::optional<std::uint64_t>> frame_positions(const std::vector<FileSpan>& files);

/// From `origin`, so that no precision is lost.
std::vector<double> to_seconds(const std::vector<Duration>& times, Duration origin);

/// The times in the files' names; empty unless each has one.
std::vector<Duration> file_times(const std::vector<FileSpan>& files);

std::vector<std::string> names_of(const std::vector<FileSpan>& files);

}  // namespace stereoscope
