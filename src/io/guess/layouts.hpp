#pragma once

#include <cstdint>
#include <vector>

#include "image/raw_format.hpp"
#include "os/files.hpp"

namespace stereoscope {

/// Where a headerless file's samples may lie. Words count as 16 bits, and a mosaic as mono.
struct LikelyLayout {
  RawFormat format;
  std::uint64_t offset = 0;
  /// Lower is likelier. A difference of 2 is a doubt, and one of 10 is clear.
  double penalty = 0;
  bool as_given = true;  ///< Whether it agrees with all the options.
};

/// In any order. The options' offset and colour always hold. The rest may not.
std::vector<LikelyLayout> likely_layouts(const InputFile& file, const RawOptions& given);

}  // namespace stereoscope
