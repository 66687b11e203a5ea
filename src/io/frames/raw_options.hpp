#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "image/raw_format.hpp"

namespace stereoscope {

/// What is known of the stored frames apart from the files' content.
struct RawOptions {
  std::optional<Size> size;
  std::optional<Pattern> pattern;
  std::optional<int> bits;
  std::optional<Packing> packing;
  std::size_t stride = 0;    ///< 0 for rows without padding.
  std::uint64_t offset = 0;  ///< Bytes before the first frame.
};

/// What a name such as scene_2592x1536_8bit_GRBG.raw says.
RawOptions options_in_name(std::string_view file_name);

}  // namespace stereoscope
