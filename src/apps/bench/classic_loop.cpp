// Before CUDA's header, which would otherwise bring in the system's OpenGL header.
#include <glad/gl.h>

#include <cuda_gl_interop.h>
#include <nppi_color_conversion.h>
#include <nppi_geometry_transforms.h>

#include <deque>
#include <opencv2/core/cuda_stream_accessor.hpp>
#include <opencv2/cudaimgproc.hpp>
#include <opencv2/cudawarping.hpp>

#include "apps/bench/baselines.hpp"
#include "base/error.hpp"
#include "compute/cuda/handles.hpp"
#include "compute/opencv/cuda_runtime.hpp"
#include "compute/opencv/opencv_bayer.hpp"

namespace stereoscope::bench {
namespace {

using cv::cuda::GpuMat;

void unregister(cudaGraphicsResource_t resource) noexcept {
  cuda::warn_on_failure(cudaGraphicsUnregisterResource(resource), "release a texture");
}

void check_npp(NppStatus status) {
  if (status < NPP_SUCCESS)
    throw Error("NPP failed with status {}. Leave its row out with --rows.",
                static_cast<int>(status));
}

NppStreamContext npp_context(cudaStream_t stream) {
  NppStreamContext context{};
  cudaDeviceProp device{};
  cuda::check(cudaGetDevice(&context.nCudaDeviceId), "find its GPU");
  cuda::check(cudaGetDeviceProperties(&device, context.nCudaDeviceId), "describe its GPU");
  context.hStream = stream;
  context.nStreamFlags = cudaStreamNonBlocking;
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  return context;
}

class ClassicEye : Immovable {
 public:
  ClassicEye(const RemapTable& table, ClassicKind kind)
      : kind_(kind),
        size_(table.size.width, table.size.height),
        texture_({table.size}),
        raw_(size_, CV_8UC1),
        colour_(size_, CV_8UC4),
        rectified_(size_, CV_8UC4) {
    map_x_.upload(cv::Mat(table.x).reshape(1, size_.height), stream_);
    map_y_.upload(cv::Mat(table.y).reshape(1, size_.height), stream_);
    code_ = find_demosaicing_code(
        Pattern::rggb, kind == ClassicKind::malvar ? Demosaic::malvar : Demosaic::bilinear,
        stream_);
    cudaGraphicsResource_t resource = nullptr;
    cuda::check(cudaGraphicsGLRegisterImage(&resource, texture_.get(), GL_TEXTURE_2D,
                                            cudaGraphicsRegisterFlagsWriteDiscard),
                "register a texture");
    resource_ = Resource(resource);
  }

  void process(const Frame& frame) {
    raw_.upload(cv::Mat(size_, CV_8UC1, frame.buffer.data() + frame.offset), stream_);
    if (kind_ == ClassicKind::npp) {
      run_npp();
    } else {
      cv::cuda::demosaicing(raw_, colour_, code_, 4, stream_);
      cv::cuda::remap(colour_, rectified_, map_x_, map_y_, cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                      {}, stream_);
    }
    cudaGraphicsResource_t resource = resource_.get();
    cudaArray_t array = nullptr;
    cuda::check(cudaGraphicsMapResources(1, &resource, handle_.get()), "map a texture");
    cuda::check(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0), "reach a texture");
    cuda::check(cudaMemcpy2DToArrayAsync(array, 0, 0, rectified_.data, rectified_.step,
                                         texture_.format().row_bytes(), size_.height,
                                         cudaMemcpyDeviceToDevice, handle_.get()),
                "copy into a texture");
    cuda::check(cudaGraphicsUnmapResources(1, &resource, handle_.get()), "unmap a texture");
  }

  [[nodiscard]] const gl::Texture& texture() const { return texture_; }

 private:
  using Resource = UniqueHandle<cudaGraphicsResource_t, unregister>;

  void run_npp() {
    const NppiSize size{size_.width, size_.height};
    const NppiRect whole{0, 0, size_.width, size_.height};
    const auto step = [](const GpuMat& mat) { return static_cast<int>(mat.step); };
    check_npp(nppiCFAToRGBA_8u_C1AC4R_Ctx(raw_.data, step(raw_), size, whole, colour_.data,
                                          step(colour_), NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, 255,
                                          npp_));
    check_npp(nppiRemap_8u_C4R_Ctx(colour_.data, size, step(colour_), whole, map_x_.ptr<float>(),
                                   step(map_x_), map_y_.ptr<float>(), step(map_y_), rectified_.data,
                                   step(rectified_), size, NPPI_INTER_LINEAR, npp_));
  }

  ClassicKind kind_;
  cv::Size size_;
  gl::Texture texture_;
  Resource resource_;
  cuda::StreamHandle handle_ = cuda::make_stream();
  cv::cuda::Stream stream_ = cv::cuda::StreamAccessor::wrapStream(handle_.get());
  NppStreamContext npp_ = npp_context(handle_.get());
  int code_ = 0;
  GpuMat raw_, colour_, rectified_, map_x_, map_y_;
};

class TwoClassicEyes final : public ClassicLoop {
 public:
  TwoClassicEyes(const Workload& workload, ClassicKind kind)
      : left_(workload.table(0), kind), right_(workload.table(1), kind) {}

  void process(const FramePair& pair) override {
    left_.process(pair.eyes[0]);
    right_.process(pair.eyes[1]);
    cuda::check(cudaDeviceSynchronize(), "finish a pair");
  }

  [[nodiscard]] EyeTextures textures() const override {
    return {left_.texture().view(), right_.texture().view()};
  }

 private:
  ClassicEye left_;
  ClassicEye right_;
};

}  // namespace

std::unique_ptr<ClassicLoop> make_classic_loop(const Workload& workload, ClassicKind kind) {
  return std::make_unique<TwoClassicEyes>(workload, kind);
}

}  // namespace stereoscope::bench
