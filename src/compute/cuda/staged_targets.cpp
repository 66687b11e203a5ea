// The routes on which each eye renders into device rows and goes its own way from there.
#include <deque>

#include "compute/cuda/copies.hpp"
#include "compute/cuda/cuda_targets.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope {
namespace {

void queue_download(std::uint8_t* host, const Surface& device, const cuda::Stream& stream) {
  cuda::download(host, device.rows, device.format.bytes(), stream.get(), "download a picture");
}

class DownloadTarget final : public HostTarget {
 public:
  DownloadTarget(const TargetSetup& setup, PairStreams& streams, FramePool::Allocator allocate)
      : HostTarget(setup, allocate), streams_(streams), staging_(setup, streams) {
    for (const ImageFormat& format : setup.formats)
      pins_.push_back(cuda::try_to_pin(memory(pins_.size()).data(), format.bytes()));
  }

  Surface surface(std::size_t eye) override { return staging_.surface(eye); }

  void publish() override {
    for (std::size_t eye = 0; eye < eyes(); ++eye) staging_.download(output(eye).pixels, eye);
  }

  void await(std::size_t eye) override { streams_.eyes.at(eye).finish(); }

 private:
  PairStreams& streams_;
  StagingRows staging_;
  std::vector<cuda::Pin> pins_;
};

/// What a lease on device output keeps alive.
struct DeviceStorage final : Immovable {
  DeviceStorage(const TargetSetup& setup, std::shared_ptr<PairStreams> shared)
      : streams(std::move(shared)), rows(setup, *streams) {}
  // The client's work may still read the rows. Not `finish`: this may be another thread.
  ~DeviceStorage() override {
    cuda::warn_on_failure(cuda::driver_for_cleanup().cuStreamSynchronize(streams->eyes[0].get()),
                          "finish its work");
  }

  std::shared_ptr<PairStreams> streams;
  StagingRows rows;
};

/// The pixels stay in device rows. The client's work goes on the left eye's stream.
class DeviceTarget final : public Target {
 public:
  DeviceTarget(const TargetSetup& setup, const std::shared_ptr<PairStreams>& streams)
      : Target(setup), streams_(*streams), rows_(make_storage<DeviceStorage>(setup, streams).rows) {
    for (std::size_t eye = 0; eye < eyes(); ++eye)
      pair_output().eyes.at(eye).pixels = rows_.surface(eye).rows;
    pair_output().stream = streams_.eyes[0].get();
  }

  void acquire() override { streams_.eyes[1].wait_for(streams_.eyes[0]); }
  Surface surface(std::size_t eye) override { return rows_.surface(eye); }
  void publish() override { streams_.eyes[0].wait_for(streams_.eyes[1]); }

  Image read(std::size_t eye) override {
    Image image(output(eye).format);
    queue_download(image.bytes.data(), surface(eye), streams_.eyes[0]);
    streams_.eyes[0].finish();
    return image;
  }

 private:
  PairStreams& streams_;
  const StagingRows& rows_;
};

class CopyTarget final : public TextureTarget {
 public:
  CopyTarget(const TargetSetup& setup, PairStreams& streams)
      : TextureTarget(setup), staging_(setup, streams) {
    for (std::size_t eye = 0; eye < eyes(); ++eye)
      objects_.emplace_back(streams.eyes.at(eye), setup.spans, lane_of(eye)).add(texture(eye));
  }

  Surface surface(std::size_t eye) override { return staging_.surface(eye); }

  void publish() override {
    for (std::size_t eye = 0; eye < eyes(); ++eye) {
      objects_[eye].map();
      staging_.copy_to(objects_[eye].array(0), eye);
      objects_[eye].unmap();
    }
  }

 private:
  StagingRows staging_;
  std::deque<SharedObjects> objects_;
};

}  // namespace

StagingRows::StagingRows(const TargetSetup& setup, PairStreams& streams)
    : setup_(setup), streams_(streams) {
  for (const ImageFormat& format : setup.formats)
    rows_.push_back(cuda::allocate_device(format.bytes()));
}

void StagingRows::copy_to(CUarray array, std::size_t eye) const {
  const ImageFormat& format = setup_.formats.at(eye);
  cuda::Stream& stream = streams_.eyes.at(eye);
  setup_.spans.measure(Stage::copy, lane_of(eye), stream, [&] {
    cuda::copy_to_array(array, rows_.at(eye).get(), format, stream.get());
  });
}

void StagingRows::download(std::uint8_t* host, std::size_t eye) const {
  cuda::Stream& stream = streams_.eyes.at(eye);
  setup_.spans.measure(Stage::copy, lane_of(eye), stream,
                       [&] { queue_download(host, surface(eye), stream); });
}

std::unique_ptr<Target> make_staged_target(const Mode& mode, Destination destination,
                                           const TargetSetup& setup,
                                           const std::shared_ptr<PairStreams>& streams) {
  if (destination == Destination::host)
    return std::make_unique<DownloadTarget>(setup, *streams, make_heap_memory);
  if (destination == Destination::device) return std::make_unique<DeviceTarget>(setup, streams);
  if (mode.interop == Interop::copy) return std::make_unique<CopyTarget>(setup, *streams);
  return make_upload_target(std::make_unique<DownloadTarget>(setup, *streams, upload_allocator()));
}

}  // namespace stereoscope
