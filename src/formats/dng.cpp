#include <libraw/libraw.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/error.hpp"
#include "formats/containers.hpp"
#include "formats/picture_frames.hpp"

namespace stereoscope {
namespace {

class DngFile final : public PictureFrames {
 public:
  explicit DngFile(std::string path) : path_(std::move(path)) {
    raw_.set_dataerror_handler(nullptr, nullptr);
    require(raw_.open_file(path_.c_str()));
    const libraw_data_t& data = raw_.imgdata;
    format_ = {{data.sizes.width, data.sizes.height},
               find_pattern(),
               std::clamp(static_cast<int>(std::bit_width(data.color.maximum)), 9, 16)};
    check_format(format_, path_);
  }

  [[nodiscard]] std::string_view container() const override { return "DNG"; }
  RawFormat format() override { return format_; }
  Size size() override { return format_.size; }
  int orientation(std::size_t /*index*/) override {
    constexpr std::array by_flip{1, 2, 4, 3, 5, 8, 6, 7};
    return by_flip.at(static_cast<unsigned>(raw_.imgdata.sizes.flip) % by_flip.size());
  }

  void read(std::size_t /*index*/, std::uint8_t* out) override {
    const libraw_data_t& data = raw_.imgdata;
    if (data.rawdata.raw_alloc == nullptr) require(raw_.unpack());
    if (data.rawdata.raw_image == nullptr || raw_.error_count() > 0 ||
        data.sizes.left_margin + format_.size.width > data.sizes.raw_width ||
        data.sizes.top_margin + format_.size.height > data.sizes.raw_height) {
      require(LIBRAW_DATA_ERROR);
    }
    const std::size_t pitch = data.sizes.raw_pitch / sizeof(std::uint16_t);
    const std::uint16_t* row =
        data.rawdata.raw_image + pitch * data.sizes.top_margin + data.sizes.left_margin;
    for (int y = 0; y < format_.size.height; ++y, row += pitch, out += format_.stride()) {
      std::memcpy(out, row, format_.row_bytes());
    }
  }

  [[nodiscard]] std::optional<FileLevels> levels() const override {
    const libraw_colordata_t& colour = raw_.imgdata.color;
    // Black is a base, plus a value for each channel, plus a repeating block of them.
    constexpr std::size_t block_rows = 4;
    constexpr std::size_t block_start = 6;
    const unsigned block = colour.cblack[block_rows] > 0 ? colour.cblack[block_start] : 0;
    FileLevels found{static_cast<int>(colour.black + colour.cblack[1] + block),
                     static_cast<int>(colour.maximum)};
    if (colour.cam_mul[0] > 0 && colour.cam_mul[1] > 0 && colour.cam_mul[2] > 0) {
      found.red_blue_gains = {colour.cam_mul[0] / colour.cam_mul[1],
                              colour.cam_mul[2] / colour.cam_mul[1]};
    }
    for (std::size_t i = 0; i < found.matrix.size() && is_mosaic(format_.pattern); ++i)
      found.matrix.at(i) = colour.rgb_cam[i / 3][i % 3];
    // A DNG's samples are linear light.
    found.gamma.srgb = true;
    return found;
  }

 private:
  void require(int result) const {
    if (result == LIBRAW_SUCCESS) return;
    throw Error("LibRaw cannot read {}: {}. Check that it is a whole DNG.", path_,
                libraw_strerror(result));
  }

  Pattern find_pattern() {
    const libraw_iparams_t& sensor = raw_.imgdata.idata;
    if (sensor.filters == 0 && sensor.colors == 1) return Pattern::mono;
    std::string cell;
    // A Bayer sensor's description repeats every two rows, which is every byte.
    if (sensor.filters != 0 && sensor.filters == std::rotl(sensor.filters, 8)) {
      for (int i = 0; i < 4; ++i)
        cell += static_cast<char>(sensor.cdesc[raw_.COLOR(i / 2, i % 2)] | ('a' - 'A'));
    }
    const std::optional<Pattern> pattern = from_name<Pattern>(cell);
    if (!pattern)
      throw Error("{} holds no 2x2 Bayer mosaic. Export it as TIFF or PNG instead.", path_);
    return *pattern;
  }

  std::string path_;
  LibRaw raw_;
  RawFormat format_;
};

}  // namespace

std::unique_ptr<FrameFile> open_dng(const std::string& path) {
  return std::make_unique<DngFile>(path);
}

}  // namespace stereoscope
