#pragma once

#include "os/files.hpp"

// rosbag2 can pack each of a bag's files as a whole, with Zstandard. Nothing can seek in that.
namespace stereoscope {

/// Without a last ".zstd" or ".zst".
std::filesystem::path unpacked_name(const std::filesystem::path& path);

bool is_packed_file(const InputFile& file);

/// Into a temporary file, as far as the data is sound. Throws `DamageError` if only the checksum of
/// the whole shows damage, which may then be anywhere.
InputFile unpack_file(const InputFile& packed);

}  // namespace stereoscope
