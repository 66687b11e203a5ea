#pragma once

#include <span>

#include "io/mcap/format.hpp"

namespace stereoscope::mcap {

/// Goes on from the checksum of the bytes before.
std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0);

/// As a chunk spells it.
constexpr std::string_view stored_name(Compression compression) {
  return compression == Compression::none ? "" : name_of(compression);
}

/// Packs the pieces as one LZ4 or Zstandard frame. The result lies in `scratch`, which only grows.
std::string_view compress(Compression compression, std::span<const std::string_view> pieces,
                          std::string& scratch);

/// The result lies in `scratch`, which grows with what is really unpacked. Throws for damage, and
/// beyond `limit` bytes.
std::string_view decompress(Compression compression, std::string_view packed, std::size_t limit,
                            std::string& scratch);

/// The same for bzip2, which only ROS 1 bags use.
std::string_view decompress_bzip2(std::string_view packed, std::size_t limit, std::string& scratch);

inline constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";

/// Up to so many first bytes of a Zstandard frame. That takes no more than as many packed ones, and
/// `zstd_start_slack`.
std::string_view zstd_start(std::string_view packed, std::size_t bytes, std::string& scratch);
inline constexpr std::size_t zstd_start_slack = 1 << 18;

}  // namespace stereoscope::mcap
