#pragma once

#include <vector>

#include "base/span_recorder.hpp"
#include "compute/cuda/stream.hpp"
#include "compute/gl/handles.hpp"

namespace stereoscope {

/// Makes CUDA use the GPU that the current OpenGL context is on, if that is one of CUDA's. Tells
/// whether that changed the device.
bool prefer_gpu_of_gl_context();

/// OpenGL objects registered with CUDA, and mapped together on one stream. The objects must
/// outlive this, and the context must be current.
class SharedObjects : Immovable {
 public:
  SharedObjects(cuda::Stream& stream, SpanRecorder& spans, Lane lane)
      : stream_(stream), spans_(spans), lane_(lane) {}
  ~SharedObjects() override;

  void add(const gl::Texture& texture);
  void add(const gl::Buffer& buffer);

  /// The stream's later work waits for every earlier OpenGL call, whatever that touches.
  void map();
  /// Later OpenGL calls wait for the stream's earlier work, and for no other stream's.
  void unmap();

  // Valid until `unmap`; each map may give another.
  [[nodiscard]] CUarray array(std::size_t index) const;
  [[nodiscard]] std::uint8_t* pointer(std::size_t index) const;

 private:
  void adopt(CUresult result, CUgraphicsResource resource);

  cuda::Stream& stream_;
  SpanRecorder& spans_;
  Lane lane_;
  std::vector<CUgraphicsResource> resources_;
  bool mapped_ = false;
};

}  // namespace stereoscope
