#include "compute/cuda/shared_objects.hpp"

#include "base/error.hpp"
#include "compute/cuda/device.hpp"
#include "compute/gl/context.hpp"
#include "os/advice.hpp"

namespace stereoscope {

bool prefer_gpu_of_gl_context() {
  unsigned count = 0;
  int device = 0;
  if (cuda::bare_driver().cuGLGetDevices(&count, &device, 1, CU_GL_DEVICE_LIST_ALL) !=
          CUDA_SUCCESS ||
      count == 0)
    return false;
  const std::optional<int> current = cuda::current_device();
  cuda::check(cuda::bare_driver().cuCtxSetCurrent(cuda::primary_context(device)),
              "select the display's GPU");
  return device != current;
}

SharedObjects::~SharedObjects() {
  if (mapped_) {
    cuda::warn_on_failure(
        cuda::driver_for_cleanup().cuGraphicsUnmapResources(
            static_cast<unsigned>(resources_.size()), resources_.data(), stream_.get()),
        "unmap a texture");
  }
  for (CUgraphicsResource resource : resources_) {
    cuda::warn_on_failure(cuda::driver_for_cleanup().cuGraphicsUnregisterResource(resource),
                          "release a texture");
  }
}

void SharedObjects::adopt(CUresult result, CUgraphicsResource resource) {
  if (result != CUDA_SUCCESS) {
    throw Error({ErrorKind::device, "interop"},
                "CUDA cannot share memory with OpenGL on {} ({}). On a hybrid laptop, {}; else use "
                "--engine gl or --interop host.",
                gl::context_info().renderer, cuda::text_of(result), advice::draw_on_nvidia_gpu);
  }
  resources_.push_back(resource);
  cuda::check(cuda::driver().cuGraphicsResourceSetMapFlags(
                  resource, CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD),
              "set up a texture");
}

void SharedObjects::add(const gl::Texture& texture) {
  CUgraphicsResource resource = nullptr;
  const CUresult result = cuda::driver().cuGraphicsGLRegisterImage(
      &resource, texture.get(), GL_TEXTURE_2D, CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST);
  adopt(result, resource);
}

void SharedObjects::add(const gl::Buffer& buffer) {
  CUgraphicsResource resource = nullptr;
  const CUresult result = cuda::driver().cuGraphicsGLRegisterBuffer(
      &resource, buffer.get(), CU_GRAPHICS_REGISTER_FLAGS_WRITE_DISCARD);
  adopt(result, resource);
}

void SharedObjects::map() {
  spans_.measure(Stage::map_wait, lane_, stream_, [&] {
    cuda::check(cuda::driver().cuGraphicsMapResources(static_cast<unsigned>(resources_.size()),
                                                      resources_.data(), stream_.get()),
                "map a texture");
    mapped_ = true;
  });
}

void SharedObjects::unmap() {
  spans_.measure(Stage::unmap, lane_, stream_, [&] {
    mapped_ = false;
    cuda::check(cuda::driver().cuGraphicsUnmapResources(static_cast<unsigned>(resources_.size()),
                                                        resources_.data(), stream_.get()),
                "unmap a texture");
  });
}

CUarray SharedObjects::array(std::size_t index) const {
  CUarray mapped = nullptr;
  cuda::check(
      cuda::driver().cuGraphicsSubResourceGetMappedArray(&mapped, resources_.at(index), 0, 0),
      "reach a texture");
  return mapped;
}

std::uint8_t* SharedObjects::pointer(std::size_t index) const {
  CUdeviceptr mapped = 0;
  std::size_t bytes = 0;
  cuda::check(
      cuda::driver().cuGraphicsResourceGetMappedPointer(&mapped, &bytes, resources_.at(index)),
      "reach a pixel buffer");
  return cuda::pointer_to(mapped);
}

}  // namespace stereoscope
