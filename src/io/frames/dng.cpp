#include <libraw/libraw.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/rescale_levels.hpp"

namespace stereoscope {
namespace {

class DngFile final : public FrameFile {
 public:
  explicit DngFile(std::string path) : path_(std::move(path)) {
    raw_.set_dataerror_handler(nullptr, nullptr);
    require(raw_.open_file(std::filesystem::path(path_).c_str()));
    const libraw_data_t& data = raw_.imgdata;
    format_ = {{data.sizes.width, data.sizes.height},
               find_pattern(),
               std::clamp(static_cast<int>(std::bit_width(data.color.maximum)), 9, 16)};
    check_format(format_, path_);
  }

  [[nodiscard]] std::string_view container() const override { return "DNG"; }
  RawFormat format() override { return format_; }
  std::optional<Size> encoded_size() override { return format_.size; }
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
    const FileLevels common = *levels();
    const std::size_t pitch = data.sizes.raw_pitch / sizeof(std::uint16_t);
    const std::uint16_t* row =
        data.rawdata.raw_image + pitch * data.sizes.top_margin + data.sizes.left_margin;
    for (int y = 0; y < format_.size.height; ++y, row += pitch, out += format_.stride()) {
      std::memcpy(out, row, format_.row_bytes());
      // The pipeline takes one black level, and a DNG may have one for each cell of the mosaic.
      for (const int first : {0, 1}) {
        const FileLevels own{black_at(first, y), common.white};
        for (int x = first; own.black != common.black && x < format_.size.width; x += 2)
          rescale_levels(out + x * sizeof(std::uint16_t), own, common);
      }
    }
  }

  [[nodiscard]] std::optional<FileLevels> levels() const override {
    const libraw_colordata_t& colour = raw_.imgdata.color;
    FileLevels found{std::min({black_at(0, 0), black_at(1, 0), black_at(0, 1), black_at(1, 1)}),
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
  /// A base, plus a value for each channel, plus a repeating block of them.
  [[nodiscard]] int black_at(unsigned x, unsigned y) const {
    const libraw_colordata_t& colour = raw_.imgdata.color;
    constexpr std::size_t block_start = 6;
    const unsigned rows = colour.cblack[4];
    const unsigned columns = colour.cblack[5];
    x %= 2;
    y %= 2;
    const unsigned channel = raw_.imgdata.idata.filters >> (2 * (2 * y + x)) & 3;
    const std::size_t cell =
        rows > 0 && columns > 0 ? block_start + std::size_t{y % rows} * columns + x % columns : 0;
    const unsigned block = cell > 0 && cell < std::size(colour.cblack) ? colour.cblack[cell] : 0;
    return static_cast<int>(colour.black + colour.cblack[channel] + block);
  }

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
