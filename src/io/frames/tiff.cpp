// A TIFF's pages as frames.
#include "base/error.hpp"
#include "base/optional_parts.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/tiff_page.hpp"

namespace stereoscope {
namespace {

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
  tiff::Handle handle = tiff::open(file.name());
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

}  // namespace stereoscope
