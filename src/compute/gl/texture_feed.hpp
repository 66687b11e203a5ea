#pragma once

#include <cstring>
#include <span>
#include <vector>

#include "compute/gl/handles.hpp"

namespace stereoscope {

/// Textures that are filled from another thread's finished work. As it stands, that work lies in
/// host memory.
class TextureFeed : Immovable {
 public:
  TextureFeed(ImageFormat format, std::size_t count) {
    while (textures_.size() < count) textures_.emplace_back(format);
  }

  /// From the rows of each texture, which must last until the next call or the feed's end.
  virtual void fill(std::span<const std::uint8_t* const> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) textures_.at(i).upload(rows[i]);
  }
  /// A few bytes from the same kind of memory. Blocks.
  virtual void read(void* host, const void* from, std::size_t bytes) {
    std::memcpy(host, from, bytes);
  }

  [[nodiscard]] const std::vector<gl::Texture>& textures() const { return textures_; }

 private:
  std::vector<gl::Texture> textures_;
};

}  // namespace stereoscope
