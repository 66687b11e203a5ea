// The routes with one map for both eyes. A map and its unmap cost more than the kernels do.
#include "compute/cuda/cuda_targets.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope {
namespace {

/// One map on the interop stream, joined to both eyes' streams.
class PairMap : public SharedObjects {
 public:
  PairMap(PairStreams& streams, SpanRecorder& spans)
      : SharedObjects(streams.interop, spans, Lane::interop), streams_(streams) {}

  void open() {
    map();
    for (cuda::Stream& eye : streams_.eyes) eye.wait_for(streams_.interop);
  }

  void close() {
    for (cuda::Stream& eye : streams_.eyes) streams_.interop.wait_for(eye);
    unmap();
  }

 private:
  PairStreams& streams_;
};

void destroy_surface(CUsurfObject surface) noexcept {
  cuda::warn_on_failure(cuda::driver_for_cleanup().cuSurfObjectDestroy(surface),
                        "destroy a surface");
}

/// The engine writes the textures themselves.
class SurfaceTarget final : public TextureTarget {
 public:
  SurfaceTarget(const TargetSetup& setup, PairStreams& streams)
      : TextureTarget(setup), streams_(streams), map_(streams, setup.spans) {
    for (std::size_t eye = 0; eye < eyes(); ++eye) map_.add(texture(eye));
  }

  void acquire() override { map_.open(); }

  Surface surface(std::size_t eye) override {
    Bound& bound = bound_.at(eye);
    if (CUarray array = map_.array(eye); array != bound.array) {
      // The last pair's kernel may still be using the old object.
      streams_.eyes.at(eye).finish();
      CUDA_RESOURCE_DESC description{};
      description.resType = CU_RESOURCE_TYPE_ARRAY;
      description.res.array.hArray = array;  // NOLINT(*-union-access): CUDA's own type
      CUsurfObject object = 0;
      cuda::check(cuda::driver().cuSurfObjectCreate(&object, &description), "write to a texture");
      bound = {array, SurfaceObject(object)};
    }
    return {SurfaceKind::cuda_array, texture(eye).format(), nullptr, bound.object.get()};
  }

  void publish() override { map_.close(); }

 private:
  using SurfaceObject = UniqueHandle<CUsurfObject, destroy_surface>;
  struct Bound {
    CUarray array = nullptr;
    SurfaceObject object;
  };

  PairStreams& streams_;
  PairMap map_;
  std::array<Bound, max_eyes> bound_;
};

/// The engine writes rows, which are copied in.
class StagedSurfaceTarget final : public TextureTarget {
 public:
  StagedSurfaceTarget(const TargetSetup& setup, PairStreams& streams)
      : TextureTarget(setup), staging_(setup, streams), map_(streams, setup.spans) {
    for (std::size_t eye = 0; eye < eyes(); ++eye) map_.add(texture(eye));
  }

  // Mapped before the kernels are queued: on NVIDIA, a map behind them takes about 2 ms longer.
  void acquire() override { map_.open(); }

  Surface surface(std::size_t eye) override { return staging_.surface(eye); }

  void publish() override {
    for (std::size_t eye = 0; eye < eyes(); ++eye) staging_.copy_to(map_.array(eye), eye);
    map_.close();
  }

 private:
  StagingRows staging_;
  PairMap map_;
};

class PboTarget final : public TextureTarget {
 public:
  PboTarget(const TargetSetup& setup, PairStreams& streams)
      : TextureTarget(setup), map_(streams, setup.spans) {
    for (const ImageFormat& format : setup.formats)
      map_.add(buffers_.emplace_back(gl::make_device_buffer(format.bytes())));
  }

  void acquire() override { map_.open(); }

  Surface surface(std::size_t eye) override {
    return {SurfaceKind::device_rows, texture(eye).format(), map_.pointer(eye)};
  }

  void publish() override {
    map_.close();
    for (std::size_t eye = 0; eye < eyes(); ++eye) {
      setup().spans.measure(Stage::copy, Lane::display, *setup().gl_queue,
                            [&] { texture(eye).upload_from_buffer(buffers_[eye].get()); });
    }
  }

 private:
  std::vector<gl::Buffer> buffers_;
  PairMap map_;
};

}  // namespace

std::unique_ptr<Target> make_one_map_target(const Mode& mode, const TargetSetup& setup,
                                            PairStreams& streams) {
  if (mode.interop == Interop::pbo) return std::make_unique<PboTarget>(setup, streams);
  if (mode.engine == EngineKind::cuda) return std::make_unique<SurfaceTarget>(setup, streams);
  // Other engines can write only rows.
  return std::make_unique<StagedSurfaceTarget>(setup, streams);
}

}  // namespace stereoscope
