#include "compute/gl/gl_backend.hpp"

#include <glad/gl.h>

#include "compute/gl/context.hpp"
#include "compute/gl/texture_target.hpp"

namespace stereoscope {
namespace {

/// The engine writes the textures themselves.
class GlImageTarget final : public TextureTarget {
 public:
  using TextureTarget::TextureTarget;

  Surface surface(std::size_t eye) override {
    return {SurfaceKind::gl_image, output(eye).format, nullptr, output(eye).texture};
  }

  void publish() override {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    gl::check("order its shaders");
  }
};

/// Reads back into plain memory, so that a lease needs no context.
class ReadbackTarget final : public HostTarget {
 public:
  explicit ReadbackTarget(const TargetSetup& setup) : HostTarget(setup), images_(setup) {}

  Surface surface(std::size_t eye) override { return images_.surface(eye); }

  void publish() override {
    images_.publish();
    fetched_ = {};
  }

  void await(std::size_t eye) override {
    if (!fetched_.at(eye)) gl::read_into(output(eye).pixels, images_.output(eye));
    fetched_.at(eye) = true;
  }

 private:
  GlImageTarget images_;
  std::array<bool, max_eyes> fetched_{};
};

class GlBackend final : public Backend {
 public:
  explicit GlBackend(WorkQueue& queue) : Backend(gl::make_mapped_frame_memory), queue_(queue) {}

  WorkQueue& queue(std::size_t /*eye*/) override { return queue_; }

  std::unique_ptr<Target> make_target(const Mode& /*mode*/, Destination destination,
                                      const TargetSetup& setup) override {
    if (destination == Destination::host) return std::make_unique<ReadbackTarget>(setup);
    return std::make_unique<GlImageTarget>(setup);
  }

 private:
  WorkQueue& queue_;
};

}  // namespace

std::unique_ptr<Backend> make_gl_backend(WorkQueue* gl_queue) {
  return std::make_unique<GlBackend>(*gl_queue);
}

}  // namespace stereoscope
