#include "compute/target.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "compute/gl/context.hpp"

namespace stereoscope {
namespace {

class UploadTarget final : public TextureTarget {
 public:
  explicit UploadTarget(std::unique_ptr<HostTarget> host)
      : TextureTarget(host->setup()), host_(std::move(host)) {}

  void acquire() override {
    // OpenGL may still be reading the last pair from the memory that this one is written to.
    if (uploaded_ && !setup().gl_queue->time_of(*uploaded_)) setup().gl_queue->finish();
  }

  Surface surface(std::size_t eye) override { return host_->surface(eye); }

  void publish() override {
    host_->publish();
    for (std::size_t eye = 0; eye < eyes(); ++eye) {
      host_->await(eye);
      FrameMemory& rows = host_->memory(eye);
      uploaded_ = setup().spans.measure(Stage::copy, Lane::display, *setup().gl_queue, [&] {
        if (rows.gl_buffer() != 0) return texture(eye)->upload_from_buffer(rows.gl_buffer());
        texture(eye)->upload(rows.data());
      });
    }
  }

 private:
  std::unique_ptr<HostTarget> host_;
  std::optional<WorkQueue::Mark> uploaded_;
};

class GlImageTarget final : public TextureTarget {
 public:
  using TextureTarget::TextureTarget;

  Surface surface(std::size_t eye) override {
    return {SurfaceKind::gl_image, texture(eye)->format(), nullptr, texture(eye)->get()};
  }

  void publish() override {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT);
    gl::check("order its shaders");
  }
};

}  // namespace

HostTarget::HostTarget(TargetSetup setup, FramePool::Allocator allocate)
    : setup_(std::move(setup)) {
  for (const ImageFormat& format : setup_.formats) memory_.push_back(allocate(format.bytes()));
}

Surface HostTarget::surface(std::size_t eye) {
  return {SurfaceKind::host_rows, setup_.formats.at(eye), memory(eye).data()};
}

Image HostTarget::read(std::size_t eye) {
  await(eye);
  Image image(setup_.formats.at(eye));
  std::copy_n(memory(eye).data(), image.bytes.size(), image.bytes.begin());
  return image;
}

TextureTarget::TextureTarget(TargetSetup setup)
    : setup_(std::move(setup)), textures_(setup_.formats.begin(), setup_.formats.end()) {}

FramePool::Allocator upload_allocator() {
  return gl::context_info().compute ? gl::make_mapped_frame_memory : make_heap_memory;
}

std::unique_ptr<Target> make_upload_target(std::unique_ptr<HostTarget> host) {
  return std::make_unique<UploadTarget>(std::move(host));
}

std::unique_ptr<Target> make_gl_image_target(const TargetSetup& setup) {
  return std::make_unique<GlImageTarget>(setup);
}

}  // namespace stereoscope
