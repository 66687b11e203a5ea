// A TIFF's pages as frames, through libtiff. OpenCV would walk to each from the first page, and
// turn it without saying so.
#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <limits>
#include <vector>

#include "base/error.hpp"
#include "base/optional_parts.hpp"
#include "base/unique_handle.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/decode_picture.hpp"

namespace stereoscope {
namespace {

// The page that a handle is at.
namespace tiff {

void close(TIFF* tiff) noexcept { TIFFClose(tiff); }
using Handle = UniqueHandle<TIFF*, close>;

/// libtiff only warns of damage in a page that is compressed as JPEG.
thread_local bool jpeg_complained = false;

void listen_to_library() {
  // It would print its own lines beside ours.
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler([](const char* module, const char* /*format*/, va_list /*values*/) {
    if (module != nullptr && std::string_view(module) == "JPEGLib") jpeg_complained = true;
  });
}

template <typename Value>
Value field(TIFF* tiff, ttag_t tag, Value otherwise) {
  TIFFGetField(tiff, tag, &otherwise);
  return otherwise;
}

int short_field(TIFF* tiff, ttag_t tag, std::uint16_t otherwise) {
  return field(tiff, tag, otherwise);
}

int side_field(TIFF* tiff, ttag_t tag, std::uint32_t otherwise = 0) {
  constexpr std::uint32_t most = std::numeric_limits<int>::max();
  return static_cast<int>(std::min(field(tiff, tag, otherwise), most));
}

Size page_size(TIFF* tiff) {
  return {side_field(tiff, TIFFTAG_IMAGEWIDTH), side_field(tiff, TIFFTAG_IMAGELENGTH)};
}

/// The tag, from 1 (upright) to 8.
int page_orientation(TIFF* tiff) {
  return std::clamp(short_field(tiff, TIFFTAG_ORIENTATION, 1), 1, 8);
}

[[noreturn]] void refuse(std::string_view name) {
  throw Error("{} is damaged, or a kind of TIFF that libtiff cannot decode. Save it again.", name);
}

struct Page {
  explicit Page(TIFF* tiff)
      : size(page_size(tiff)),
        bits(short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1)),
        samples(short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)),
        colours(short_field(tiff, TIFFTAG_PHOTOMETRIC,
                            samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB)),
        in_planes(short_field(tiff, TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE),
        tiled(TIFFIsTiled(tiff) != 0),
        block(tiled
                  ? Size{side_field(tiff, TIFFTAG_TILEWIDTH), side_field(tiff, TIFFTAG_TILELENGTH)}
                  : Size{size.width,
                         std::min(size.height, side_field(tiff, TIFFTAG_ROWSPERSTRIP, ~0U))}) {}

  [[nodiscard]] bool is_grey() const {
    return colours == PHOTOMETRIC_MINISBLACK || colours == PHOTOMETRIC_MINISWHITE ||
           colours == PHOTOMETRIC_CFA;
  }
  /// Whether the samples are the pixels. libtiff converts palettes, YCbCr, inks and single bits.
  [[nodiscard]] bool is_plain() const {
    return bits >= 8 && (is_grey() || (colours == PHOTOMETRIC_RGB && samples >= 3));
  }
  /// Some writers call three colours grey.
  [[nodiscard]] int channels() const { return is_grey() && samples < 3 ? 1 : 3; }

  Size size;
  int bits;
  int samples;
  int colours;
  bool in_planes;
  bool tiled;
  Size block;  ///< A strip or a tile.
};

/// At the top of its word. Depths between 8 and 16 are a stream of bits, the highest first.
std::uint16_t deep_sample(const std::uint8_t* row, std::size_t index, int bits) {
  std::uint16_t word = 0;
  if (bits == 16) {
    std::memcpy(&word, row + 2 * index, sizeof word);
    return word;
  }
  const std::size_t first = index * bits;
  const std::size_t last = first + bits - 1;
  std::uint32_t stream = 0;
  for (std::size_t byte = first / 8; byte <= last / 8; ++byte) stream = stream << 8 | row[byte];
  return static_cast<std::uint16_t>(stream >> (7 - last % 8) << (16 - bits));
}

/// Copies the samples that a block's row has, from channel `plane` on, to their pixels.
void copy_row(const Page& page, const std::uint8_t* from, int plane, int width, std::uint8_t* to) {
  const std::size_t step = page.in_planes ? 1 : page.samples;
  const std::size_t channels = page.channels();
  if (step == channels && page.bits % 8 == 0) {
    std::memcpy(to, from, width * channels * page.bits / 8);
    return;
  }
  for (int x = 0; x < width; ++x) {
    for (std::size_t i = 0; i < std::min(step, channels); ++i) {
      const std::size_t place = x * channels + plane + i;
      if (page.bits == 8) {
        to[place] = from[x * step + i];
      } else {
        const std::uint16_t word = deep_sample(from, x * step + i, page.bits);
        std::memcpy(to + 2 * place, &word, sizeof word);
      }
    }
  }
}

bool read_plane(TIFF* tiff, const Page& page, int plane, const RawFormat& format,
                std::uint8_t* out) {
  const tmsize_t row_bytes = page.tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
  if (row_bytes <= 0) return false;
  std::vector<std::uint8_t> block(static_cast<std::size_t>(row_bytes) * page.block.height);
  const std::size_t pixel_bytes = format.row_bytes() / format.size.width;
  const auto sample = static_cast<std::uint16_t>(plane);
  for (int y = 0; y < page.size.height; y += page.block.height) {
    const int rows = std::min(page.block.height, page.size.height - y);
    for (int x = 0; x < page.size.width; x += page.block.width) {
      const tmsize_t got = page.tiled
                               ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, sample),
                                                     block.data(), std::ssize(block))
                               : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample),
                                                      block.data(), std::ssize(block));
      if (got < rows * row_bytes) return false;
      for (int row = 0; row < rows; ++row) {
        copy_row(page, block.data() + row * row_bytes, plane,
                 std::min(page.block.width, page.size.width - x),
                 out + (y + row) * format.stride() + x * pixel_bytes);
      }
    }
  }
  return true;
}

bool read_plain(TIFF* tiff, const Page& page, const RawFormat& format, std::uint8_t* out) {
  for (int plane = 0; plane < (page.in_planes ? page.channels() : 1); ++plane) {
    if (!read_plane(tiff, page, plane, format, out)) return false;
  }
  if (page.colours == PHOTOMETRIC_MINISWHITE) {
    std::transform(out, out + format.frame_bytes(), out,
                   [](std::uint8_t byte) { return static_cast<std::uint8_t>(~byte); });
  }
  return true;
}

bool read_converted(TIFF* tiff, const Page& page, std::uint8_t* out) {
  std::vector<std::uint32_t> pixels(page.size.area());
  // Asking for the page's own orientation leaves it as stored.
  if (TIFFReadRGBAImageOriented(tiff, page.size.width, page.size.height, pixels.data(),
                                page_orientation(tiff), 1) == 0)
    return false;
  for (const std::uint32_t pixel : pixels) {
    for (int channel = 0; channel < page.channels(); ++channel)
      *out++ = static_cast<std::uint8_t>(pixel >> (8 * channel));
  }
  return true;
}

/// Bytes that libtiff reads as a file.
struct MemoryFile {
  std::string_view bytes;
  toff_t at = 0;

  static MemoryFile& of(thandle_t handle) { return *static_cast<MemoryFile*>(handle); }

  static tmsize_t read(thandle_t handle, void* out, tmsize_t count) {
    MemoryFile& memory = of(handle);
    if (memory.at >= memory.bytes.size()) return 0;
    const std::size_t got = memory.bytes.copy(static_cast<char*>(out), count, memory.at);
    memory.at += got;
    return static_cast<tmsize_t>(got);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    MemoryFile& memory = of(handle);
    memory.at = offset + (from == SEEK_SET   ? 0
                          : from == SEEK_CUR ? memory.at
                                             : memory.bytes.size());
    return memory.at;
  }

  Handle open(std::string_view name) {
    listen_to_library();
    Handle tiff(TIFFClientOpen(
        "", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return of(handle).bytes.size(); }, nullptr, nullptr));
    if (!tiff) refuse(name);
    return tiff;
  }
};

/// In the characters that the system's paths have.
template <typename Char>
TIFF* open_by_name(const Char* name) {
  if constexpr (std::is_same_v<Char, char>) {
    return TIFFOpen(name, "rm");
  } else {
    return TIFFOpenW(name, "rm");
  }
}

/// Mono or RGB, of 8 or 16 bits. Throws if that passes the limits or cannot be decoded.
RawFormat page_format(TIFF* tiff, std::string_view name) {
  const Page page(tiff);
  check_size(page.size, name);
  const int kind = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  if (page.bits > 16 || (kind != SAMPLEFORMAT_UINT && kind != SAMPLEFORMAT_VOID)) {
    throw Error("{} holds floats, signed or wide samples. Save it with 8 or 16 unsigned bits.",
                name);
  }
  constexpr int most_samples = 5;
  // A tile may overhang its page, but a small page must not ask for a huge one.
  constexpr std::size_t usual_tile_pixels = std::size_t{2048} * 2048;
  if (page.samples > most_samples || page.block.area() == 0 ||
      page.block.area() > std::max(usual_tile_pixels, 2 * page.size.area()))
    refuse(name);
  const RawFormat format{page.size, page.channels() == 1 ? Pattern::mono : Pattern::rgb,
                         page.is_plain() && page.bits > 8 ? 16 : 8};
  check_format(format, name);
  const bool uncompressed = short_field(tiff, TIFFTAG_COMPRESSION, 1) == COMPRESSION_NONE;
  if (uncompressed &&
      page.size.area() * page.bits / 8 > TIFFGetSizeProc(tiff)(TIFFClientdata(tiff))) {
    throw Error("{} is cut short: it is too small for a frame of {}. Copy it again.", name,
                to_string(format));
  }
  return format;
}

/// Writes a frame of `page_format`, as stored.
void read_page(TIFF* tiff, std::string_view name, std::uint8_t* out) {
  const RawFormat format = page_format(tiff, name);
  const Page page(tiff);
  jpeg_complained = false;
  const bool whole =
      page.is_plain() ? read_plain(tiff, page, format, out) : read_converted(tiff, page, out);
  if (!whole || jpeg_complained) refuse(name);
}

}  // namespace tiff

class TiffFile final : public FrameFile {
 public:
  TiffFile(std::string name, tiff::Handle handle)
      : name_(std::move(name)),
        tiff_(std::move(handle)),
        format_(tiff::page_format(tiff_.get(), name_)) {
    list_pages();
  }

  [[nodiscard]] std::string_view container() const override { return "TIFF"; }
  [[nodiscard]] std::size_t count() const override { return pages_.size(); }
  RawFormat format() override { return format_; }
  std::optional<Size> encoded_size() override { return format_.size; }
  int orientation(std::size_t index) override { return pages_.at(index).orientation; }

  void read(std::size_t index, std::uint8_t* out) override {
    const std::string name = count() == 1 ? name_ : fmt::format("page {} of {}", index, name_);
    // By its offset: by its number, libtiff would walk there from the first page.
    if (TIFFSetSubDirectory(tiff_.get(), pages_.at(index).offset) == 0)
      throw Error("{} is damaged. Copy it again.", name);
    if (tiff::page_format(tiff_.get(), name) != format_)
      throw Error("{} differs in format from the first. Save them alike.", name);
    tiff::read_page(tiff_.get(), name, out);
  }

 private:
  struct Page {
    toff_t offset;
    int orientation;
  };

  void list_pages() {
    TIFF* handle = tiff_.get();
    const auto add_page = [&] {
      pages_.push_back({TIFFCurrentDirOffset(handle), tiff::page_orientation(handle)});
    };
    add_page();
    // A page of another size is a thumbnail.
    bool in_a_row = true;
    while (TIFFLastDirectory(handle) == 0) {
      const bool readable = TIFFReadDirectory(handle) != 0;
      const bool full_size = readable && tiff::page_size(handle) == format_.size;
      if (!readable || (full_size && !in_a_row)) {
        return set_open_warnings(
            {fmt::format("the pages after the first {} are not shown, because the next is {}. Save "
                         "the frames again.",
                         pages_.size(), in_a_row ? "damaged" : "of another size")});
      }
      in_a_row = full_size;
      if (full_size) add_page();
    }
  }

  std::string name_;
  tiff::Handle tiff_;
  RawFormat format_;
  std::vector<Page> pages_;
};

}  // namespace

std::unique_ptr<FrameFile> open_tiff(InputFile file) {
  tiff::listen_to_library();
  tiff::Handle handle(tiff::open_by_name(std::filesystem::path(file.name()).c_str()));
  const std::uint8_t* version = nullptr;
  if (has_extension(file.name(), ".dng") ||
      (handle && TIFFGetField(handle.get(), TIFFTAG_DNGVERSION, &version) != 0)) {
#ifdef STEREOSCOPE_WITH_LIBRAW
    return open_dng(file.name());
#else
    throw Error("{} cannot be read: {}.", file.name(), why_missing(OptionalPart::libraw));
#endif
  }
  if (!handle) throw Error("{} is a damaged TIFF. Copy it again.", file.name());
  return std::make_unique<TiffFile>(file.name(), std::move(handle));
}

Size tiff_size(std::string_view bytes, std::string_view name) {
  tiff::MemoryFile memory{bytes};
  return tiff::page_size(memory.open(name).get());
}

DecodedPicture decode_tiff(std::string_view bytes, std::string_view name, std::string& scratch) {
  tiff::MemoryFile memory{bytes};
  const tiff::Handle handle = memory.open(name);
  const RawFormat format = tiff::page_format(handle.get(), name);
  scratch.resize(format.frame_bytes());
  auto* pixels = reinterpret_cast<std::uint8_t*>(scratch.data());
  tiff::read_page(handle.get(), name, pixels);
  return {{pixels, format}, tiff::page_orientation(handle.get())};
}

}  // namespace stereoscope
