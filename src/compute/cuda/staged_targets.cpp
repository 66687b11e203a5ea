// The routes on which each eye renders into device rows and goes its own way from there.
#include <deque>

#include "compute/cuda/cuda_targets.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope {
namespace {

class DownloadTarget final : public HostTarget {
 public:
  DownloadTarget(const TargetSetup& setup, PairStreams& streams, FramePool::Allocator allocate)
      : HostTarget(setup, allocate), streams_(streams), staging_(setup.formats) {
    for (const ImageFormat& format : setup.formats)
      pins_.push_back(cuda::try_to_pin(memory(pins_.size()).data(), format.bytes()));
  }

  Surface surface(std::size_t eye) override { return staging_.surface(eye); }

  void publish() override {
    for (std::size_t eye = 0; eye < pins_.size(); ++eye) {
      cuda::Stream& stream = streams_.eyes.at(eye);
      const Surface staged = staging_.surface(eye);
      setup().spans.measure(Stage::copy, lane_of(eye), stream, [&] {
        cuda::check(cudaMemcpyAsync(memory(eye).data(), staged.rows, staged.format.bytes(),
                                    cudaMemcpyDeviceToHost, stream.get()),
                    "download a picture");
      });
    }
  }

  void await(std::size_t eye) override { streams_.eyes.at(eye).finish(); }

 private:
  PairStreams& streams_;
  StagingRows staging_;
  std::vector<cuda::Pin> pins_;
};

class DeviceTarget final : public Target {
 public:
  DeviceTarget(const TargetSetup& setup, PairStreams& streams)
      : streams_(streams), staging_(setup.formats) {}

  void acquire() override { streams_.eyes[1].wait_for(streams_.eyes[0]); }
  Surface surface(std::size_t eye) override { return staging_.surface(eye); }
  void publish() override { streams_.eyes[0].wait_for(streams_.eyes[1]); }
  [[nodiscard]] CUstream_st* stream() const override { return streams_.eyes[0].get(); }

  Image read(std::size_t eye) override {
    Image image(surface(eye).format);
    cuda::check(cudaMemcpyAsync(image.bytes.data(), surface(eye).rows, image.bytes.size(),
                                cudaMemcpyDeviceToHost, stream()),
                "download a picture");
    streams_.eyes[0].finish();
    return image;
  }

 private:
  PairStreams& streams_;
  StagingRows staging_;
};

class CopyTarget final : public TextureTarget {
 public:
  CopyTarget(const TargetSetup& setup, PairStreams& streams)
      : TextureTarget(setup), streams_(streams), staging_(setup.formats) {
    for (std::size_t eye = 0; eye < eyes(); ++eye) {
      shared_.emplace_back(streams.eyes.at(eye), setup.spans, lane_of(eye)).add(*texture(eye));
    }
  }

  Surface surface(std::size_t eye) override { return staging_.surface(eye); }

  void publish() override {
    for (std::size_t eye = 0; eye < eyes(); ++eye) {
      cuda::Stream& stream = streams_.eyes.at(eye);
      shared_[eye].map();
      setup().spans.measure(Stage::copy, lane_of(eye), stream,
                            [&] { staging_.copy_to(shared_[eye].array(0), eye, stream); });
      shared_[eye].unmap();
    }
  }

 private:
  PairStreams& streams_;
  StagingRows staging_;
  std::deque<SharedObjects> shared_;
};

}  // namespace

StagingRows::StagingRows(const std::vector<ImageFormat>& formats) : formats_(formats) {
  for (const ImageFormat& format : formats) rows_.push_back(cuda::allocate_device(format.bytes()));
}

void StagingRows::copy_to(cudaArray_t array, std::size_t eye, const cuda::Stream& stream) const {
  const ImageFormat& format = formats_.at(eye);
  cuda::check(cudaMemcpy2DToArrayAsync(array, 0, 0, rows_.at(eye).get(), format.row_bytes(),
                                       format.row_bytes(), format.size.height,
                                       cudaMemcpyDeviceToDevice, stream.get()),
              "copy into a texture");
}

std::unique_ptr<HostTarget> make_download_target(const TargetSetup& setup, PairStreams& streams,
                                                 FramePool::Allocator allocate) {
  return std::make_unique<DownloadTarget>(setup, streams, allocate);
}

std::unique_ptr<Target> make_device_target(const TargetSetup& setup, PairStreams& streams) {
  return std::make_unique<DeviceTarget>(setup, streams);
}

std::unique_ptr<Target> make_copy_target(const TargetSetup& setup, PairStreams& streams) {
  return std::make_unique<CopyTarget>(setup, streams);
}

}  // namespace stereoscope
