#pragma once

#include <optional>
#include <string_view>

#include "os/files.hpp"

// Video files, which are recognised only so that their bytes are never shown as pixels.
namespace stereoscope {

/// As "Matroska or WebM", from the content. It takes more than raw pixels could spell by chance.
std::optional<std::string_view> video_kind(const InputFile& file);
bool has_video_name(const std::filesystem::path& path);

/// Throws an Error that says how to get the frames out.
[[noreturn]] void refuse_video(std::string_view name, std::string_view kind);

}  // namespace stereoscope
