#pragma once

#include "compute/gl/texture_feed.hpp"

namespace stereoscope {

/// For rows in CUDA's memory. They stay on the GPU if `share` is set and OpenGL is on the same
/// one, and else go through the host. Null in a build without CUDA.
std::unique_ptr<TextureFeed> make_cuda_texture_feed(ImageFormat format, std::size_t count,
                                                    bool share);

}  // namespace stereoscope
