#pragma once

#include <filesystem>
#include <string>

#include "io/frames/raw_options.hpp"

// How the options, a file's name and its header make one format, and what the user is told of it.
namespace stereoscope {

/// `given`, with what it leaves out taken from `named`.
RawOptions completed(RawOptions given, const RawOptions& named);

/// A container fixes how samples are stored; options may only say how many bits are in use.
RawFormat with_depth(RawFormat format, const RawOptions& options, const std::string& name);

/// Warns if the samples do not fit the depth.
void hint_at_depth(const RawView& frame, bool bits_given, const std::string& name);

void log_assumptions(const RawOptions& given, const RawOptions& named, const RawFormat& format,
                     bool headerless, const std::filesystem::path& file);

/// Throws if a headerless file's name says YUV, BGR or another format that would read as garbage.
void refuse_other_colours(const std::filesystem::path& file);

/// Whether two names differ in something that `given` sets for both.
bool overrules_difference(const RawOptions& given, const RawOptions& one, const RawOptions& other);

}  // namespace stereoscope
