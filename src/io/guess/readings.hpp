#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "image/raw_format.hpp"
#include "os/files.hpp"

// Guesses at a headerless file's format. They are for a person to choose from, never for a silent
// choice. See docs/formats.md.
namespace stereoscope {

/// One way to read a headerless file.
struct Reading {
  RawFormat format;
  std::uint64_t offset = 0;
  std::uint64_t frames = 1;
  std::uint64_t leftover_bytes = 0;
  bool as_given = true;  ///< Whether it agrees with all the options.

  [[nodiscard]] RawOptions options() const;
  /// As "--size 640x480 --bits 8 --bayer bggr".
  [[nodiscard]] std::string flags() const;
};

/// What may become of the options' size, bits, packing and stride.
enum class GivenOptions {
  kept,
  doubted,  ///< Readings that differ are offered too, where they fit clearly better.
};

/// At most six, likeliest first. It reads a bounded number of pieces, however long the file is.
std::vector<Reading> guess_readings(const InputFile& file, const RawOptions& given,
                                    GivenOptions trust = GivenOptions::doubted);

/// The first few as flags, in sentences to append to a message. Empty if there are none.
std::string describe_guesses(const std::vector<Reading>& readings);

}  // namespace stereoscope
