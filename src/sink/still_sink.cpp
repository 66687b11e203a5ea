#include "base/error.hpp"
#include "base/log.hpp"
#include "image/compositor.hpp"
#include "io/frames/picture_writer.hpp"
#include "os/new_file.hpp"
#include "sink/pair_sink.hpp"

namespace stereoscope {
namespace {

/// One pair as one PNG or JPEG.
class StillSink final : public PairSink {
 public:
  explicit StillSink(const Options& options)
      : options_(options), file_(options.output, if_exists(options.overwrite)) {}

  void add(const StereoPair& pair) override {
    const Presentation& presentation = options_.view.presentation;
    const Size canvas = natural_canvas(presentation.layout, pair.left.size, pair.eyes());
    const std::array eyes{view_of(pair.left), view_of(pair.right)};
    const Image image = compose_layout({eyes.data(), pair.eyes()}, presentation, canvas, {});
    file_.write_whole(encode_picture(
        image.view(),
        has_extension(options_.output, ".png") ? PictureFormat::png : PictureFormat::jpeg,
        {options_.grey, layout_of(presentation, pair.eyes(), canvas)}));
  }

  void finish() override {
    if (file_.size() == 0)
      throw Error({ErrorKind::output}, "no pair came, so {} was not written.",
                  file_.path().string());
  }

 private:
  const Options& options_;
  NewFile file_;
};

}  // namespace

std::unique_ptr<PairSink> open_still_sink(const SinkSetup& setup) {
  const Options& options = setup.options;
  if (options.depth != 8)
    throw UsageError("a still has 8 bits a channel. Leave out --depth, or export to a folder");
  if (const Layout layout = options.view.presentation.layout; takes_turns(layout)) {
    throw UsageError("a still is one picture, and {} needs two. Use side-by-side, or a folder",
                     name_of(layout));
  }
  if (setup.source.pairs > 1) {
    log::info("a still holds one of the {} pairs; --start chooses which", setup.source.pairs);
  }
  return std::make_unique<StillSink>(options);
}

}  // namespace stereoscope
