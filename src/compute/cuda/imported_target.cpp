// The route with no map: the textures lie in CUDA's memory, which OpenGL imports once. The two APIs
// share no semaphore, so the host waits for each in turn.
#include <deque>

#include "base/error.hpp"
#include "compute/cuda/copies.hpp"
#include "compute/cuda/cuda_targets.hpp"
#include "compute/cuda/exported_memory.hpp"
#include "compute/cuda/layout_kernels.hpp"
#include "compute/gl/context.hpp"
#include "compute/texture_layout.hpp"

namespace stereoscope {
namespace {

/// CUDA's side of a texture. OpenGL does not say how it orders the pixels, so that is measured.
class ImportedPixels {
 public:
  /// The size has room for the padding of NVIDIA's largest tiles: 64 bytes by 256 rows.
  explicit ImportedPixels(ImageFormat format)
      : format_(format),
        memory_(round_up(format.row_bytes(), 64) *
                round_up(static_cast<std::size_t>(format.size.height), 256)) {}

  gl::Texture import_as_texture(cuda::Stream& stream) {
    gl::Texture texture(format_, gl::Texture::BorderMode::nearest, memory_.import_into_gl());
    // The driver may prepare the memory at the texture's first use.
    gl::read_pixel(texture.view(), 0, 0);
    const std::size_t words = memory_.size() / sizeof(std::uint32_t);
    launch_numbering(reinterpret_cast<std::uint32_t*>(memory_.data()), words, stream.get());
    stream.finish();
    const std::optional<TextureLayout> layout = layout_of(gl::read(texture.view()), words);
    if (!layout) {
      throw Error(
          {ErrorKind::device, "interop"},
          "OpenGL on {} does not read CUDA's memory as it was written. Use another --interop.",
          gl::context_info().renderer);
    }
    columns_ = cuda::copy_to_device(std::as_bytes(std::span(layout->columns)), stream.get());
    rows_ = cuda::copy_to_device(std::as_bytes(std::span(layout->rows)), stream.get());
    return texture;
  }

  [[nodiscard]] Surface surface() const {
    return {.kind = SurfaceKind::device_tiles,
            .format = format_,
            .rows = memory_.data(),
            .column_offsets = reinterpret_cast<const std::uint32_t*>(columns_.get()),
            .row_offsets = reinterpret_cast<const std::uint32_t*>(rows_.get())};
  }

 private:
  ImageFormat format_;
  cuda::ExportedMemory memory_;
  cuda::DeviceMemory columns_;
  cuda::DeviceMemory rows_;
};

class ImportedTarget final : public TextureTarget {
 public:
  ImportedTarget(const TargetSetup& setup, std::vector<gl::Texture> textures,
                 std::deque<ImportedPixels> pixels, PairStreams& streams, bool staged)
      : TextureTarget(setup, std::move(textures)), streams_(streams), pixels_(std::move(pixels)) {
    if (staged) staging_.emplace(setup, streams);
  }

  // Ahead of the uploads, or the GPU would change from CUDA to OpenGL and back for this fence.
  void prepare() override { drawn_.emplace(); }

  void acquire() override {
    const TimePoint start = Clock::now();
    if (drawn_) drawn_->wait();
    setup().spans.add(Stage::map_wait, Lane::interop, start, Clock::now());
  }

  Surface surface(std::size_t eye) override {
    return staging_ ? staging_->surface(eye) : pixels_.at(eye).surface();
  }

  void publish() override {
    for (std::size_t eye = 0; staging_ && eye < eyes(); ++eye) {
      cuda::Stream& stream = streams_.eyes.at(eye);
      setup().spans.measure(Stage::copy, lane_of(eye), stream, [&] {
        launch_rows_to_tiles(surface(eye).rows, pixels_[eye].surface(), stream.get());
      });
    }
    // This spins, where `finish` would sleep and wake late.
    for (const cuda::Stream& stream : streams_.eyes)
      cuda::check(cuda::driver().cuStreamSynchronize(stream.get()), "finish a pair");
    // Starts the GPU's change to OpenGL while the host is still queuing the draw.
    drawn_.emplace();
  }

 private:
  PairStreams& streams_;
  std::deque<ImportedPixels> pixels_;
  std::optional<StagingRows> staging_;
  std::optional<gl::Fence> drawn_;
};

}  // namespace

std::unique_ptr<Target> make_imported_target(const Mode& mode, const TargetSetup& setup,
                                             PairStreams& streams) {
  std::deque<ImportedPixels> pixels;
  std::vector<gl::Texture> textures;
  textures.reserve(setup.formats.size());
  for (const ImageFormat& format : setup.formats)
    textures.push_back(pixels.emplace_back(format).import_as_texture(streams.interop));
  // Other engines can write only rows.
  return std::make_unique<ImportedTarget>(setup, std::move(textures), std::move(pixels), streams,
                                          mode.engine != EngineKind::cuda);
}

}  // namespace stereoscope
