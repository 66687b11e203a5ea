#include "base/error.hpp"
#include "base/log.hpp"
#include "image/frame.hpp"
#include "io/frames/picture_writer.hpp"
#include "sink/pair_folder.hpp"

namespace stereoscope {
namespace {

NumberedFile picture_file(const Options& options, std::size_t eye) {
  return {eye_name(eye), options.picture_format == PictureFormat::jpeg ? "jpg" : "png"};
}

class PngSink final : public PairSink {
 public:
  explicit PngSink(const SinkSetup& setup)
      : options_(setup.options),
        folder_(setup, {picture_file(options_, 0), picture_file(options_, 1)}) {}

  void add(const StereoPair& pair) override {
    folder_.add_times(pair);
    for (std::size_t eye = 0; eye < pair.eyes(); ++eye) {
      folder_.write(picture_file(options_, eye), pair.index,
                    [pair, eye, format = options_.picture_format, grey = options_.grey] {
                      return encode_picture(view_of(pair.eye(eye)), format, {grey});
                    });
    }
  }

  void finish() override { folder_.finish(); }

 private:
  const Options& options_;
  PairFolder folder_;
};

}  // namespace

std::unique_ptr<PairSink> open_png_sink(const SinkSetup& setup) {
  if (setup.options.picture_format == PictureFormat::jpeg && setup.options.depth != 8)
    throw UsageError("a JPEG has 8 bits a channel. Leave out --depth or --picture-format");
  if (setup.options.view.presentation != Presentation{})
    log::warn(
        "each eye gets a picture of its own, so the stereo options have no effect. They do on -o "
        "FILE.mp4 and -o FILE.png.");
  return std::make_unique<PngSink>(setup);
}

}  // namespace stereoscope
