#pragma once

#include <memory>
#include <vector>

#include "core/frame.hpp"
#include "core/surface.hpp"
#include "gl/handles.hpp"
#include "timing/span_recorder.hpp"

namespace stereoscope {

/// Where both eyes' pixels go. For each pair: `acquire`, render into each `surface`, `publish`.
class Target : Immovable {
 public:
  virtual void acquire() {}
  [[nodiscard]] virtual Surface surface(std::size_t eye) = 0;
  /// Drawing that is queued after this sees the pair.
  virtual void publish() {}

  /// Null if the pixels go to host memory.
  [[nodiscard]] virtual const gl::Texture* texture(std::size_t /*eye*/) const { return nullptr; }
  /// Blocks until the published pixels are there.
  virtual Image read(std::size_t eye) = 0;
};

struct TargetSetup {
  std::vector<ImageFormat> formats;
  SpanRecorder& spans;
  WorkQueue* gl_queue;  ///< Null without OpenGL.
};

/// A target whose pixels end in host memory.
class HostTarget : public Target {
 public:
  explicit HostTarget(TargetSetup setup) : setup_(std::move(setup)) {}

  /// Blocks until the published pixels are there.
  virtual const std::uint8_t* rows(std::size_t eye) = 0;
  Image read(std::size_t eye) final;

  [[nodiscard]] const TargetSetup& setup() const { return setup_; }

 private:
  TargetSetup setup_;
};

/// A target whose pixels end in textures.
class TextureTarget : public Target {
 public:
  explicit TextureTarget(TargetSetup setup);

  [[nodiscard]] const gl::Texture* texture(std::size_t eye) const final {
    return &textures_.at(eye);
  }
  Image read(std::size_t eye) final { return textures_.at(eye).read(); }

 protected:
  [[nodiscard]] const TargetSetup& setup() const { return setup_; }
  [[nodiscard]] std::size_t eyes() const { return textures_.size(); }

 private:
  TargetSetup setup_;
  std::vector<gl::Texture> textures_;
};

std::unique_ptr<HostTarget> make_host_rows_target(const TargetSetup& setup);
/// Carries a host target's pixels on into textures.
std::unique_ptr<Target> make_upload_target(std::unique_ptr<HostTarget> host);
std::unique_ptr<Target> make_gl_image_target(const TargetSetup& setup);

}  // namespace stereoscope
