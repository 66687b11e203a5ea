#include "compute/cuda/cuda_texture_feed.hpp"

#include "base/log.hpp"
#include "compute/cuda/copies.hpp"
#include "compute/cuda/shared_objects.hpp"

namespace stereoscope {
namespace {

class CudaTextureFeed final : public TextureFeed {
 public:
  CudaTextureFeed(ImageFormat format, std::size_t count, bool share)
      : TextureFeed(format, count), format_(format) {
    const auto register_all = [&] {
      objects_.emplace(stream_, spans_, Lane::interop);
      for (const gl::Texture& texture : textures()) objects_->add(texture);
    };
    if (share && log::try_quietly(register_all)) return;
    objects_.reset();
    on_host_ = cuda::allocate_pinned(format.bytes());
    log::debug("depth reaches its textures through the host");
  }

  ~CudaTextureFeed() override {
    log::try_quietly([&] { stream_.finish(); });
  }

  void fill(std::span<const std::uint8_t* const> rows) override {
    if (!objects_) return fill_through_host(rows);
    // The caller lets go of the last rows after this call.
    stream_.finish();
    spans_.begin_pair(0);
    objects_->map();
    for (std::size_t i = 0; i < rows.size(); ++i)
      cuda::copy_to_array(objects_->array(i), rows[i], format_, stream_.get());
    objects_->unmap();
  }

  void read(void* host, const void* from, std::size_t bytes) override {
    cuda::download(host, from, bytes, reader_.get(), "download depth");
    cuda::check(cuda::driver().cuStreamSynchronize(reader_.get()), "download depth");
  }

 private:
  void fill_through_host(std::span<const std::uint8_t* const> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      read(on_host_.get(), rows[i], format_.bytes());
      textures().at(i).upload(on_host_.get());
    }
  }

  ImageFormat format_;
  cuda::DeviceClock clock_;
  cuda::Stream stream_{clock_};
  cuda::StreamHandle reader_ = cuda::make_stream();  ///< No map holds it up.
  SpanRecorder spans_;  ///< Nobody reads them, and `begin_pair` keeps them few.
  std::optional<SharedObjects> objects_;
  cuda::PinnedMemory on_host_;
};

}  // namespace

std::unique_ptr<TextureFeed> make_cuda_texture_feed(ImageFormat format, std::size_t count,
                                                    bool share) {
  return std::make_unique<CudaTextureFeed>(format, count, share);
}

}  // namespace stereoscope
