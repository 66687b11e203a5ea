// A PNG, JPEG, BMP or WebP file as one frame.
#include <algorithm>

#include "base/error.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/decode_picture.hpp"
#include "io/frames/video_files.hpp"

namespace stereoscope {
namespace {

constexpr std::uint64_t max_picture_bytes = (std::uint64_t{1} << 31) - 1;

class PictureFile final : public FrameFile {
 public:
  PictureFile(InputFile file, std::string_view container)
      : file_(std::move(file)), container_(container) {}

  [[nodiscard]] std::string_view container() const override { return container_; }
  RawFormat format() override { return picture().frame.format; }
  std::optional<Size> encoded_size() override { return picture_size(bytes(), file_.name()); }
  int orientation(std::size_t /*index*/) override { return picture().orientation; }
  [[nodiscard]] std::string read_warning() const override {
    return picture_ ? picture_->warning : "";
  }

  void read(std::size_t /*index*/, std::uint8_t* out) override {
    const RawView& frame = picture().frame;
    std::copy_n(frame.data, frame.format.frame_bytes(), out);
  }

 private:
  const std::string& bytes() {
    if (file_.size() > max_picture_bytes)
      throw Error("{} passes the limit of 2 GiB for a picture. Check the file.", file_.name());
    if (bytes_.empty()) bytes_ = file_.read_some(0, max_picture_bytes);
    return bytes_;
  }

  const DecodedPicture& picture() {
    if (!picture_) picture_ = decode_picture(bytes(), file_.name(), pixels_);
    if (picture_->starts_video)
      refuse_video(file_.name(), container_ == "JPEG" ? "Motion JPEG" : "animated PNG");
    return *picture_;
  }

  InputFile file_;
  std::string_view container_;
  std::string bytes_;
  std::string pixels_;
  std::optional<DecodedPicture> picture_;
};

}  // namespace

std::unique_ptr<FrameFile> open_picture(InputFile file, std::string_view container) {
  return std::make_unique<PictureFile>(std::move(file), container);
}

}  // namespace stereoscope
