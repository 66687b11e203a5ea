#pragma once

#include <memory>
#include <vector>

#include "base/span_recorder.hpp"
#include "compute/gl/handles.hpp"
#include "image/frame.hpp"
#include "image/surface.hpp"

struct CUstream_st;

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
  /// Null unless they stay in CUDA memory. Work on it comes after `publish` and before `acquire`.
  [[nodiscard]] virtual CUstream_st* stream() const { return nullptr; }
  /// Blocks until the published pixels are there.
  virtual Image read(std::size_t eye) = 0;
};

struct TargetSetup {
  std::vector<ImageFormat> formats;
  SpanRecorder& spans;
  WorkQueue* gl_queue;  ///< Null without OpenGL.
};

/// A target whose pixels end in host memory. As it stands, the engine writes them there itself.
class HostTarget : public Target {
 public:
  HostTarget(TargetSetup setup, FramePool::Allocator allocate);

  Surface surface(std::size_t eye) override;
  Image read(std::size_t eye) final;
  /// Blocks until the published pixels are in `memory`.
  virtual void await(std::size_t /*eye*/) {}

  [[nodiscard]] FrameMemory& memory(std::size_t eye) const { return *memory_.at(eye); }
  [[nodiscard]] const TargetSetup& setup() const { return setup_; }

 private:
  TargetSetup setup_;
  std::vector<std::unique_ptr<FrameMemory>> memory_;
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

/// The host memory that the current OpenGL context uploads fastest.
FramePool::Allocator upload_allocator();
/// Carries a host target's pixels on into textures.
std::unique_ptr<Target> make_upload_target(std::unique_ptr<HostTarget> host);
std::unique_ptr<Target> make_gl_image_target(const TargetSetup& setup);

}  // namespace stereoscope
