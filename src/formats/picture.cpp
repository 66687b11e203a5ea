// PNG, JPEG, BMP and TIFF, which OpenCV decodes. Sizes and endings are checked first, because it
// would allocate whatever a header asks, and fill in what is missing.
#include <tiffio.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/containers.hpp"

namespace stereoscope {
namespace {

constexpr std::uint64_t max_picture_bytes = (std::uint64_t{1} << 31) - 1;

int big_endian_at(std::string_view bytes, std::size_t offset, std::size_t length) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(std::min(offset, bytes.size()), length)) {
    value = value << 8 | static_cast<std::uint8_t>(byte);
  }
  return static_cast<int>(value);
}

std::optional<Size> jpeg_size(std::string_view bytes) {
  for (std::size_t at = 2; at + 9 < bytes.size() && bytes[at] == '\xFF';
       at += 2 + big_endian_at(bytes, at + 2, 2)) {
    const int marker = big_endian_at(bytes, at + 1, 1);
    const bool starts_frame = (marker & 0xF0) == 0xC0 && (marker == 0xC0 || marker % 4 != 0);
    if (starts_frame) return Size{big_endian_at(bytes, at + 7, 2), big_endian_at(bytes, at + 5, 2)};
  }
  return std::nullopt;
}

void check_before_decoding(std::string_view bytes, std::string_view container,
                           const std::string& name) {
  bool whole = true;
  if (container == "PNG") {
    whole = bytes.rfind("IEND") != std::string_view::npos;
    if (bytes.size() >= 24)
      check_size({big_endian_at(bytes, 16, 4), big_endian_at(bytes, 20, 4)}, name);
  } else if (container == "JPEG") {
    whole = bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) != std::string_view::npos;
    if (const std::optional<Size> size = jpeg_size(bytes)) check_size(*size, name);
  }
  if (!whole) throw Error("{} is cut short. Copy it again.", name);
}

class PictureFile final : public FrameFile {
 public:
  PictureFile(InputFile file, std::string_view container, std::size_t pages)
      : file_(std::move(file)), container_(container), pages_(pages) {}

  [[nodiscard]] std::string_view container() const override { return container_; }
  [[nodiscard]] std::size_t count() const override { return pages_; }

  RawFormat format() override {
    if (!format_) format_ = format_of(page(0));
    return *format_;
  }

  void read(std::size_t index, std::uint8_t* out) override {
    const RawFormat expected = format();
    const cv::Mat& decoded = page(index);
    if (format_of(decoded) != expected) {
      throw Error("page {} of {} differs in format from the first. Save them alike.", index,
                  file_.name());
    }
    cv::Mat frame(decoded.size(), CV_MAKETYPE(decoded.depth(), expected.channels()), out);
    if (expected.channels() == 1) {
      cv::extractChannel(decoded, frame, 0);
    } else {
      cv::cvtColor(decoded, frame,
                   decoded.channels() == 3 ? cv::COLOR_BGR2RGB : cv::COLOR_BGRA2RGB);
    }
  }

 private:
  [[nodiscard]] RawFormat format_of(const cv::Mat& decoded) const {
    if (decoded.depth() != CV_8U && decoded.depth() != CV_16U) {
      throw Error("{} holds floats or signed samples. Save it with 8 or 16 unsigned bits.",
                  file_.name());
    }
    const RawFormat found{{decoded.cols, decoded.rows},
                          decoded.channels() < 3 ? Pattern::mono : Pattern::rgb,
                          decoded.depth() == CV_8U ? 8 : 16};
    check_format(found, file_.name());
    return found;
  }

  [[nodiscard]] cv::Mat decode(std::size_t index) const {
    if (container_ == "TIFF") {
      std::vector<cv::Mat> pages;
      cv::imreadmulti(file_.name(), pages, static_cast<int>(index), 1, cv::IMREAD_UNCHANGED);
      return pages.empty() ? cv::Mat() : pages.front();
    }
    if (file_.size() > max_picture_bytes) {
      throw Error("{} passes the limit of 2 GiB for a picture. Check the file.", file_.name());
    }
    std::string bytes = file_.read_some(0, max_picture_bytes);
    check_before_decoding(bytes, container_, file_.name());
    return cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                        cv::IMREAD_UNCHANGED);
  }

  const cv::Mat& page(std::size_t index) {
    if (decoded_.empty() || index != decoded_index_) {
      decoded_index_ = index;
      try {
        decoded_ = decode(index);
      } catch (const cv::Exception&) {
        decoded_.release();
      }
    }
    if (decoded_.empty()) {
      throw Error("{} is damaged, or a kind of {} that OpenCV cannot decode. Save it again.",
                  file_.name(), container_);
    }
    return decoded_;
  }

  InputFile file_;
  std::string_view container_;
  std::size_t pages_;
  std::optional<RawFormat> format_;
  cv::Mat decoded_;
  std::size_t decoded_index_ = 0;
};

void close_tiff(TIFF* tiff) noexcept { TIFFClose(tiff); }

Size page_size(TIFF* tiff) {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace

std::unique_ptr<FrameFile> open_picture(InputFile file, std::string_view container,
                                        std::size_t pages) {
  return std::make_unique<PictureFile>(std::move(file), container, pages);
}

std::unique_ptr<FrameFile> open_tiff(InputFile file) {
  // The library would print its own lines beside ours.
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  const UniqueHandle<TIFF*, close_tiff> tiff(TIFFOpen(file.name().c_str(), "rm"));
  const std::uint8_t* version = nullptr;
  if (has_extension(file.name(), ".dng") ||
      (tiff && TIFFGetField(tiff.get(), TIFFTAG_DNGVERSION, &version) != 0)) {
    return open_dng(file.name());
  }
  if (!tiff) throw Error("{} is a damaged TIFF. Copy it again.", file.name());
  const Size size = page_size(tiff.get());
  check_size(size, file.name());
  // A page of another size is a thumbnail.
  std::size_t pages = 1;
  bool in_a_row = true;
  std::vector<std::string> oddities;
  while (TIFFLastDirectory(tiff.get()) == 0) {
    const bool readable = TIFFReadDirectory(tiff.get()) != 0;
    const bool full_size = readable && page_size(tiff.get()) == size;
    if (!readable || (full_size && !in_a_row)) {
      oddities.push_back(
          fmt::format("the pages after the first {} are not shown, because the next is {}. Save "
                      "the frames again.",
                      pages, in_a_row ? "damaged" : "of another size"));
      break;
    }
    in_a_row = in_a_row && full_size;
    pages += full_size ? 1 : 0;
  }
  std::unique_ptr<FrameFile> opened = open_picture(std::move(file), "TIFF", pages);
  opened->set_oddities(std::move(oddities));
  return opened;
}

}  // namespace stereoscope
