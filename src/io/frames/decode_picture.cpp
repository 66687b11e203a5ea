#include "io/frames/decode_picture.hpp"

#include <algorithm>
#include <limits>
#include <opencv2/imgcodecs.hpp>

#include "base/error.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/picture_headers.hpp"

namespace stereoscope {
namespace {

constexpr std::uint64_t max_picture_bytes = std::numeric_limits<int>::max();

void check_picture_bytes(std::uint64_t bytes, std::string_view name) {
  if (bytes > max_picture_bytes)
    throw Error("{} passes the limit of 2 GiB for a picture. Check the file.", name);
}

cv::Mat decoded_or_empty(std::string_view bytes) {
  try {
    // A cv::Mat cannot be of constant memory, but this is only read.
    const cv::Mat input(1, static_cast<int>(bytes.size()), CV_8U, const_cast<char*>(bytes.data()));
    return cv::imdecode(input, cv::IMREAD_UNCHANGED);
  } catch (const cv::Exception&) {
    return {};
  }
}

DecodedPicture decode_with_opencv(std::string_view bytes, std::string_view name, Size size,
                                  std::string& scratch) {
  // OpenCV would fill in what is missing.
  if (is_png(bytes) && !png_chunk(bytes, "IEND"))
    throw Error("{} is cut short. Copy it again.", name);
  const cv::Mat decoded = decoded_or_empty(bytes);
  if (Size{decoded.cols, decoded.rows} != size ||
      (decoded.depth() != CV_8U && decoded.depth() != CV_16U)) {
    throw Error("{} is damaged, or a kind of picture that OpenCV cannot decode. Save it again.",
                name);
  }
  const RawFormat format{size, decoded.channels() < 3 ? Pattern::mono : Pattern::rgb,
                         decoded.depth() == CV_8U ? 8 : 16};
  check_format(format, name);
  scratch.resize(format.frame_bytes());
  cv::Mat frame(decoded.size(), CV_MAKETYPE(decoded.depth(), format.channels()), scratch.data());
  cv::mixChannels(decoded, frame,
                  format.channels() == 1 ? std::vector{0, 0} : std::vector{2, 0, 1, 1, 0, 2});
  DecodedPicture picture{{frame.data, format}};
  if (is_png(bytes) && png_chunk(bytes, "fdAT")) {
    picture.starts_video = true;
    picture.warning = fmt::format("{} holds several pictures, and only the first is shown", name);
  }
  return picture;
}

/// A PNG, JPEG, BMP or WebP file as one frame, or one eye of an MPO.
class PictureFile final : public FrameFile {
 public:
  PictureFile(InputFile file, std::string_view container, std::size_t track)
      : file_(std::move(file)), container_(container), track_(track) {}

  [[nodiscard]] std::string_view container() const override { return container_; }
  RawFormat format() override { return picture().frame.format; }
  std::optional<Size> encoded_size() override { return picture_size(own_bytes(), file_.name()); }
  int orientation(std::size_t /*index*/) override { return picture().orientation; }
  StatedLayout layout() override {
    if (eyes()) return {.two_tracks = true};
    // These are made for crossed eyes.
    const bool crossed = has_extension(file_.name(), ".jps .pns");
    return layout_in_header(bytes()).value_or(crossed ? StatedLayout{Split::side_by_side, true}
                                                      : StatedLayout{});
  }
  [[nodiscard]] std::string read_warning() const override {
    return picture_ ? picture_->warning : "";
  }

  void read(std::size_t /*index*/, std::uint8_t* out) override {
    const RawView& frame = picture().frame;
    std::copy_n(frame.data, frame.format.frame_bytes(), out);
  }

 private:
  const std::string& bytes() {
    check_picture_bytes(file_.size(), file_.name());
    if (bytes_.empty()) bytes_ = file_.read_some(0, max_picture_bytes);
    return bytes_;
  }

  std::optional<std::array<std::string_view, 2>> eyes() {
    if (container_ != "JPEG") return std::nullopt;
    return stereo_pictures(bytes(), has_extension(file_.name(), ".mpo"));
  }

  std::string_view own_bytes() {
    const auto both = eyes();
    return both ? both->at(track_) : bytes();
  }

  const DecodedPicture& picture() {
    if (!picture_) {
      picture_ = decode_picture(own_bytes(), file_.name(), pixels_);
      // Often only an MPO's first picture has the tag.
      if (eyes()) picture_->orientation = orientation_in_header(bytes());
    }
    if (picture_->starts_video) {
      throw Error(
          "{} is a video file with a still's name. {}", file_.name(),
          container_ == "JPEG"
              ? "End its name with .mjpeg."
              : "Convert it with `ffmpeg -i FILE -c:v ffv1 take.mkv`, which loses nothing.");
    }
    return *picture_;
  }

  InputFile file_;
  std::string_view container_;
  std::size_t track_;
  std::string bytes_;
  std::string pixels_;
  std::optional<DecodedPicture> picture_;
};

}  // namespace

Size picture_size(std::string_view bytes, std::string_view name) {
  if (is_tiff(bytes)) return tiff_size(bytes, name);
  if (const std::optional<Size> size = size_in_header(bytes)) return *size;
  throw Error("{} is damaged, or is not a JPEG, PNG, TIFF, BMP or WebP. Save it again.", name);
}

DecodedPicture decode_picture(std::string_view bytes, std::string_view name, std::string& scratch,
                              std::optional<Size> expected) {
  check_picture_bytes(bytes.size(), name);
  const Size size = picture_size(bytes, name);
  check_size(size, name);
  if (expected && size != *expected)
    throw Error("{} is {}, not {}.", name, to_string(size), to_string(*expected));
  if (is_tiff(bytes)) return decode_tiff(bytes, name, scratch);
  DecodedPicture picture = is_jpeg_picture(bytes) ? decode_jpeg(bytes, name, size, scratch)
                                                  : decode_with_opencv(bytes, name, size, scratch);
  picture.orientation = orientation_in_header(bytes);
  return picture;
}

std::unique_ptr<FrameFile> open_picture(InputFile file, std::string_view container,
                                        std::size_t track) {
  return std::make_unique<PictureFile>(std::move(file), container, track);
}

}  // namespace stereoscope
