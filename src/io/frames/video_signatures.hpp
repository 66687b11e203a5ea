#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

// Recognises video without FFmpeg, which is slow to load and may take raw pixels for a stream.
namespace stereoscope {

inline constexpr std::size_t video_signature_bytes = 4096;

/// From the first `video_signature_bytes` of `size`. It takes more than raw
/// pixels could spell by chance.
bool starts_as_video(std::string_view start, std::uint64_t size);

bool has_video_name(const std::filesystem::path& path);

}  // namespace stereoscope
