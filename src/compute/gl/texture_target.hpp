#pragma once

#include "compute/gl/handles.hpp"
#include "compute/target.hpp"

namespace stereoscope {

/// A target whose pixels end in textures.
class TextureTarget : public Target {
 public:
  explicit TextureTarget(const TargetSetup& setup);
  TextureTarget(const TargetSetup& setup, std::vector<gl::Texture> textures);

  Image read(std::size_t eye) final { return gl::read(output(eye)); }

 protected:
  [[nodiscard]] const gl::Texture& texture(std::size_t eye) const { return textures_.at(eye); }

 private:
  std::vector<gl::Texture>& textures_;
};

/// The host memory that the current OpenGL context uploads fastest.
FramePool::Allocator upload_allocator();
/// Carries a host target's pixels on into textures.
std::unique_ptr<Target> make_upload_target(std::unique_ptr<HostTarget> host);

}  // namespace stereoscope
