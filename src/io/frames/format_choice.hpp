#pragma once

#include <filesystem>
#include <string>

#include "image/raw_format.hpp"

// How the options, a file's name and its header make one format, and what the user is told of it.
namespace stereoscope {

/// What a name such as scene_2592x1536_8bit_GRBG.raw says.
RawOptions options_in_name(std::string_view file_name);

/// `given`, with what it leaves out taken from `named`.
RawOptions with_defaults(RawOptions given, const RawOptions& named);

/// A container fixes how samples are stored; options may only say how many bits are in use.
RawFormat with_depth(RawFormat format, const RawOptions& options, const std::string& name);

/// Warns if the samples do not fit the depth.
void warn_of_wrong_depth(const RawView& frame, bool bits_given, const std::string& name);

/// For a frame that is to be shown as mono.
void warn_if_mosaic(const RawView& frame, const std::string& name);

void log_assumptions(const RawOptions& given, const RawOptions& named, const RawFormat& format,
                     bool headerless, const std::filesystem::path& file);

/// Throws if a headerless file's name says YUV, BGR or another format that would read as garbage.
void refuse_other_colours(const std::filesystem::path& file);

/// Whether two names differ in something that `given` sets for both.
bool overrules_difference(const RawOptions& given, const RawOptions& one, const RawOptions& other);

// What a frame's samples suggest about its format. Good for hints, and never for a silent choice.

/// For three channels, this looks at green.
bool looks_like_mosaic(const RawView& frame);
/// Whether an 8-bit frame's bytes alternate between noisy and smooth, as the halves of words do.
bool looks_like_words(const RawView& frame);
int largest_sample(const RawView& frame);
bool has_equal_channels(const RawView& colour_frame);

}  // namespace stereoscope
