#include "interop/target.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "gl/context.hpp"

namespace stereoscope {
namespace {

class HostRowsTarget final : public HostTarget {
 public:
  explicit HostRowsTarget(const TargetSetup& setup)
      : HostTarget(setup), images_(setup.formats.begin(), setup.formats.end()) {}

  Surface surface(std::size_t eye) override {
    return {SurfaceKind::host_rows, images_.at(eye).format, images_.at(eye).bytes.data()};
  }
  const std::uint8_t* rows(std::size_t eye) override { return images_.at(eye).bytes.data(); }

 private:
  std::vector<Image> images_;
};

class UploadTarget final : public TextureTarget {
 public:
  explicit UploadTarget(std::unique_ptr<HostTarget> host)
      : TextureTarget(host->setup()), host_(std::move(host)) {}

  Surface surface(std::size_t eye) override { return host_->surface(eye); }

  void publish() override {
    host_->publish();
    for (std::size_t eye = 0; eye < eyes(); ++eye) {
      const std::uint8_t* rows = host_->rows(eye);
      setup().spans.measure(Stage::copy, Lane::display, *setup().gl_queue,
                            [&] { texture(eye)->upload(rows); });
    }
  }

 private:
  std::unique_ptr<HostTarget> host_;
};

class GlImageTarget final : public TextureTarget {
 public:
  using TextureTarget::TextureTarget;

  Surface surface(std::size_t eye) override {
    return {SurfaceKind::gl_image, texture(eye)->format(), nullptr, texture(eye)->get()};
  }

  void publish() override {
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gl::check("order its shaders");
  }
};

}  // namespace

Image HostTarget::read(std::size_t eye) {
  Image image(setup_.formats.at(eye));
  std::copy_n(rows(eye), image.bytes.size(), image.bytes.begin());
  return image;
}

TextureTarget::TextureTarget(TargetSetup setup)
    : setup_(std::move(setup)), textures_(setup_.formats.begin(), setup_.formats.end()) {}

std::unique_ptr<HostTarget> make_host_rows_target(const TargetSetup& setup) {
  return std::make_unique<HostRowsTarget>(setup);
}

std::unique_ptr<Target> make_upload_target(std::unique_ptr<HostTarget> host) {
  return std::make_unique<UploadTarget>(std::move(host));
}

std::unique_ptr<Target> make_gl_image_target(const TargetSetup& setup) {
  return std::make_unique<GlImageTarget>(setup);
}

}  // namespace stereoscope
