#include "compute/cuda/shared_objects.hpp"

// Before CUDA's header, which would otherwise bring in the system's OpenGL header.
#include <glad/gl.h>

#include <cuda_gl_interop.h>

#include "base/error.hpp"
#include "compute/gl/context.hpp"

namespace stereoscope {

bool prefer_gpu_of_gl_context() {
  unsigned count = 0;
  int device = 0;
  if (cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll) != cudaSuccess || count == 0) {
    cuda::clear_error();
    return false;
  }
  int current = 0;
  cuda::check(cudaGetDevice(&current), "find its GPU");
  cuda::check(cudaSetDevice(device), "select the display's GPU");
  return device != current;
}

SharedObjects::~SharedObjects() {
  if (mapped_) {
    cuda::warn_on_failure(cudaGraphicsUnmapResources(static_cast<int>(resources_.size()),
                                                     resources_.data(), stream_.get()),
                          "unmap a texture");
  }
  for (cudaGraphicsResource_t resource : resources_) {
    cuda::warn_on_failure(cudaGraphicsUnregisterResource(resource), "release a texture");
  }
}

void SharedObjects::adopt(cudaError_t result, cudaGraphicsResource_t resource) {
  if (result != cudaSuccess) {
    cuda::clear_error();
    throw Error(
        {ErrorKind::device, "interop"},
        "CUDA cannot share memory with OpenGL on {} ({}). On a hybrid laptop, start with "
        "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia; else use --engine gl or "
        "--interop host.",
        gl::context_info().renderer, cudaGetErrorString(result));
  }
  resources_.push_back(resource);
  cuda::check(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsWriteDiscard),
              "set up a texture");
}

void SharedObjects::add(const gl::Texture& texture) {
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t result = cudaGraphicsGLRegisterImage(&resource, texture.get(), GL_TEXTURE_2D,
                                                         cudaGraphicsRegisterFlagsSurfaceLoadStore);
  adopt(result, resource);
}

void SharedObjects::add(const gl::Buffer& buffer) {
  cudaGraphicsResource_t resource = nullptr;
  const cudaError_t result =
      cudaGraphicsGLRegisterBuffer(&resource, buffer.get(), cudaGraphicsRegisterFlagsWriteDiscard);
  adopt(result, resource);
}

void SharedObjects::map() {
  spans_.measure(Stage::map_wait, lane_, stream_, [&] {
    cuda::check(cudaGraphicsMapResources(static_cast<int>(resources_.size()), resources_.data(),
                                         stream_.get()),
                "map a texture");
    mapped_ = true;
  });
}

void SharedObjects::unmap() {
  spans_.measure(Stage::unmap, lane_, stream_, [&] {
    mapped_ = false;
    cuda::check(cudaGraphicsUnmapResources(static_cast<int>(resources_.size()), resources_.data(),
                                           stream_.get()),
                "unmap a texture");
  });
}

cudaArray_t SharedObjects::array(std::size_t index) const {
  cudaArray_t mapped = nullptr;
  cuda::check(cudaGraphicsSubResourceGetMappedArray(&mapped, resources_.at(index), 0, 0),
              "reach a texture");
  return mapped;
}

std::uint8_t* SharedObjects::pointer(std::size_t index) const {
  void* mapped = nullptr;
  std::size_t bytes = 0;
  cuda::check(cudaGraphicsResourceGetMappedPointer(&mapped, &bytes, resources_.at(index)),
              "reach a pixel buffer");
  return static_cast<std::uint8_t*>(mapped);
}

}  // namespace stereoscope
