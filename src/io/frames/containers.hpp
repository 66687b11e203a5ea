#pragma once

#include <memory>

#include "io/frames/frame_file.hpp"
#include "os/files.hpp"

// One opener for each container. Each has been given a file that starts as its kind does.
namespace stereoscope {

/// From options that have a size. Its pattern is mono or rgb. Throws if they do not agree.
RawFormat headerless_format(const RawOptions& options, std::string_view name);
std::unique_ptr<FrameFile> open_headerless(InputFile file, const RawOptions& options);
/// For a headerless file whose length fits its options, but whose rows may not.
void warn_if_sheared(const InputFile& file, const RawOptions& options, const RawView& first);
std::unique_ptr<FrameFile> open_netpbm(InputFile file);
std::unique_ptr<FrameFile> open_npy(InputFile file);
std::unique_ptr<FrameFile> open_ser(InputFile file, const RawOptions& options);
/// A DNG too.
std::unique_ptr<FrameFile> open_tiff(InputFile file);
std::unique_ptr<FrameFile> open_dng(const std::string& path);
/// A PNG, JPEG, BMP or WebP.
std::unique_ptr<FrameFile> open_picture(InputFile file, std::string_view container,
                                        std::size_t track = 0);
/// In io/video.
std::unique_ptr<FrameFile> open_video(InputFile file, const RawOptions& options, std::size_t track);

}  // namespace stereoscope
