#include "io/frames/picture_headers.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "base/text.hpp"

namespace stereoscope {
namespace {

using namespace std::string_view_literals;
using OptionalBytes = std::optional<std::string_view>;

constexpr std::string_view exif_prefix = "Exif\0\0"sv;

std::string_view part(std::string_view bytes, std::uint64_t offset, std::uint64_t length) {
  return offset < bytes.size() ? bytes.substr(offset, length) : "";
}

std::uint32_t big_endian(std::string_view bytes, std::uint64_t offset, std::size_t length) {
  std::uint32_t value = 0;
  for (const char byte : part(bytes, offset, length))
    value = value << 8 | static_cast<std::uint8_t>(byte);
  return value;
}

std::uint32_t little_endian(std::string_view bytes, std::uint64_t offset, std::size_t length) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < length; ++i) value |= big_endian(bytes, offset + i, 1) << (8 * i);
  return value;
}

/// The first segment before the pixels that `wanted` takes, given its marker and content.
template <typename Wanted>
OptionalBytes jpeg_segment(std::string_view bytes, const Wanted& wanted) {
  constexpr std::uint32_t start_of_scan = 0xDA;
  for (std::size_t at = bytes.find('\xFF', 2); at != std::string_view::npos;
       at = bytes.find('\xFF', at)) {
    const std::uint32_t marker = big_endian(bytes, ++at, 1);
    if (marker == start_of_scan) break;
    // Fill bytes, and markers that have no length.
    if (marker == 0xFF || marker < 2 || (marker >= 0xD0 && marker <= 0xD9)) continue;
    const std::uint32_t length = std::max(2U, big_endian(bytes, at + 1, 2));
    const std::string_view content = part(bytes, at + 3, length - 2);
    if (wanted(marker, content)) return content;
    at += 1 + length;
  }
  return std::nullopt;
}

std::optional<Size> jpeg_size(std::string_view bytes) {
  const OptionalBytes frame =
      jpeg_segment(bytes, [](std::uint32_t marker, std::string_view /*content*/) {
        return (marker & 0xF0) == 0xC0 && (marker == 0xC0 || marker % 4 != 0);
      });
  if (!frame || frame->size() < 5) return std::nullopt;
  return clamped_size(big_endian(*frame, 3, 2), big_endian(*frame, 1, 2));
}

OptionalBytes webp_chunk(std::string_view bytes, std::string_view type) {
  for (std::uint64_t at = 12; at + 8 <= bytes.size();) {
    const std::uint64_t length = little_endian(bytes, at + 4, 4);
    if (part(bytes, at, 4) == type) return part(bytes, at + 8, length);
    at += 8 + length + length % 2;
  }
  return std::nullopt;
}

std::optional<Size> webp_size(std::string_view bytes) {
  constexpr std::uint32_t side = 0x3FFF;
  const std::string_view type = part(bytes, 12, 4);
  if (type == "VP8X")
    return clamped_size(little_endian(bytes, 24, 3) + 1, little_endian(bytes, 27, 3) + 1);
  if (type == "VP8 ")
    return clamped_size(little_endian(bytes, 26, 2) & side, little_endian(bytes, 28, 2) & side);
  if (type != "VP8L") return std::nullopt;
  const std::uint32_t both = little_endian(bytes, 21, 4);
  return clamped_size((both & side) + 1, (both >> 14 & side) + 1);
}

Size bmp_size(std::string_view bytes) {
  constexpr std::uint32_t oldest_header_bytes = 12;
  if (little_endian(bytes, 14, 4) == oldest_header_bytes)
    return clamped_size(little_endian(bytes, 18, 2), little_endian(bytes, 20, 2));
  // The height is negative where the top row comes first.
  const std::int64_t height = static_cast<std::int32_t>(little_endian(bytes, 22, 4));
  return clamped_size<std::int64_t>(little_endian(bytes, 18, 4), std::abs(height));
}

/// A directory of tags in TIFF's form, as EXIF and MPO have them.
struct TagDirectory {
  static constexpr std::uint64_t entry_bytes = 12;

  static TagDirectory first_of(std::string_view tiff) {
    return {tiff, TagDirectory{tiff}.number(4, 4)};
  }
  [[nodiscard]] TagDirectory next() const {
    return {tiff, number(start + 2 + number(start, 2) * entry_bytes, 4)};
  }

  [[nodiscard]] std::uint32_t number(std::uint64_t offset, std::size_t length) const {
    return (tiff.starts_with("II") ? little_endian : big_endian)(tiff, offset, length);
  }
  /// A number, or the offset of a longer value.
  [[nodiscard]] std::optional<std::uint32_t> value(std::uint32_t tag) const {
    constexpr std::uint32_t short_type = 3;
    for (std::uint32_t i = 0; start > 0 && is_tiff(tiff) && i < number(start, 2); ++i) {
      const std::uint64_t entry = start + 2 + i * entry_bytes;
      if (number(entry, 2) == tag)
        return number(entry + 8, number(entry + 2, 2) == short_type ? 2 : 4);
    }
    return std::nullopt;
  }

  std::string_view tiff;
  std::uint64_t start = 0;
};

int orientation_in_exif(std::string_view exif) {
  constexpr std::uint32_t orientation_tag = 274;
  if (exif.starts_with(exif_prefix)) exif.remove_prefix(exif_prefix.size());
  const std::uint32_t tag = TagDirectory::first_of(exif).value(orientation_tag).value_or(1);
  return tag >= 1 && tag <= 8 ? static_cast<int>(tag) : 1;
}

// The Multi-Picture Format is CIPA DC-007.

std::optional<TagDirectory> multi_picture_tags(std::string_view jpeg) {
  const OptionalBytes segment =
      jpeg_segment(jpeg, [](std::uint32_t marker, std::string_view content) {
        return marker == 0xE2 && content.starts_with("MPF\0"sv);
      });
  if (!segment) return std::nullopt;
  return TagDirectory::first_of(segment->substr(4));
}

/// It counts from the left. The first picture has it in its second directory.
std::uint32_t viewpoint_of(std::string_view jpeg) {
  constexpr std::uint32_t individual_number = 0xB101;
  const std::optional<TagDirectory> tags = multi_picture_tags(jpeg);
  if (!tags) return 0;
  return tags->value(individual_number).value_or(tags->next().value(individual_number).value_or(0));
}

StatedLayout layout_in_descriptor(std::uint32_t jps) {
  const bool stereo = (jps & 0xFF) == 1;
  const std::uint32_t arrangement = jps >> 8 & 0xFF;
  const bool right_first = (jps & 0x40000) == 0;
  if (stereo && arrangement == 2) return {Split::side_by_side, right_first};
  if (stereo && arrangement == 3) return {Split::top_bottom, right_first};
  return {.mixed = stereo && arrangement == 1};
}

}  // namespace

bool is_png(std::string_view start) { return start.starts_with("\x89PNG\r\n"); }

bool is_jpeg_picture(std::string_view start) { return start.starts_with("\xFF\xD8\xFF"); }

bool is_tiff(std::string_view start) {
  const std::string_view magic = start.substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

bool is_netpbm(std::string_view start) {
  return start.size() > 2 && start[0] == 'P' && contains("2356", start.substr(1, 1)) &&
         contains(" \t\r\n#", start.substr(2, 1));
}

bool is_webp(std::string_view start) {
  return start.starts_with("RIFF") && part(start, 8, 4) == "WEBP";
}

std::optional<Size> size_in_header(std::string_view bytes) {
  if (is_jpeg_picture(bytes)) return jpeg_size(bytes);
  if (is_webp(bytes)) return webp_size(bytes);
  if (bytes.starts_with("BM")) return bmp_size(bytes);
  const OptionalBytes header = is_png(bytes) ? png_chunk(bytes, "IHDR") : std::nullopt;
  if (!header || header->size() < 8) return std::nullopt;
  return clamped_size(big_endian(*header, 0, 4), big_endian(*header, 4, 4));
}

OptionalBytes png_chunk(std::string_view bytes, std::string_view type) {
  for (std::uint64_t at = 8; at + 8 <= bytes.size();) {
    const std::uint64_t length = big_endian(bytes, at, 4);
    if (part(bytes, at + 4, 4) == type) return part(bytes, at + 8, length);
    at += 12 + length;
  }
  return std::nullopt;
}

bool is_multi_picture(std::string_view jpeg) { return multi_picture_tags(jpeg).has_value(); }

std::optional<std::array<std::string_view, 2>> stereo_pictures(std::string_view jpeg,
                                                               bool untyped_too) {
  constexpr std::uint32_t count_tag = 0xB001;
  constexpr std::uint32_t entries_tag = 0xB002;
  constexpr std::uint32_t most_pictures = 64;
  constexpr std::uint32_t disparity = 0x020002;
  constexpr std::uint32_t thumbnail_class = 1;
  const std::optional<TagDirectory> tags = multi_picture_tags(jpeg);
  if (!tags || !tags->value(entries_tag)) return std::nullopt;
  const auto origin = static_cast<std::uint64_t>(tags->tiff.data() - jpeg.data());
  std::vector<std::uint64_t> starts{0, jpeg.size()};
  std::vector<std::uint64_t> eye_starts{0};
  for (std::uint32_t i = 1; i < std::min(tags->value(count_tag).value_or(0), most_pictures); ++i) {
    const std::uint64_t entry = *tags->value(entries_tag) + std::uint64_t{16} * i;
    const std::uint32_t type = tags->number(entry, 4) & 0xFFFFFF;
    starts.push_back(origin + tags->number(entry + 8, 4));
    if (type == disparity || (untyped_too && type >> 16 != thumbnail_class))
      eye_starts.push_back(starts.back());
  }
  if (eye_starts.size() < 2) return std::nullopt;
  // The stated lengths go wrong when a program edits the tags, so each runs up to the next.
  std::ranges::sort(starts);
  std::vector<std::string_view> pictures;
  for (const std::uint64_t start : eye_starts) {
    const auto end = std::ranges::upper_bound(starts, start);
    pictures.push_back(end == starts.end() ? "" : part(jpeg, start, *end - start));
  }
  if (std::ranges::all_of(pictures, [](std::string_view one) { return viewpoint_of(one) > 0; }))
    std::ranges::stable_sort(pictures, {}, viewpoint_of);
  return std::array{pictures[0], pictures[1]};
}

std::optional<StatedLayout> layout_in_header(std::string_view bytes) {
  if (is_jpeg_picture(bytes)) {
    const OptionalBytes jps =
        jpeg_segment(bytes, [](std::uint32_t marker, std::string_view content) {
          return marker == 0xE3 && content.starts_with("_JPSJPS_") && content.size() >= 14;
        });
    if (jps) return layout_in_descriptor(big_endian(*jps, 10, 4));
  }
  const OptionalBytes text = is_png(bytes) ? png_chunk(bytes, "tEXt") : std::nullopt;
  if (!text || text->substr(0, text->find('\0')) != stereo_mode_key) return std::nullopt;
  return layout_of_stereo_mode(part(*text, stereo_mode_key.size() + 1, text->size()));
}

int orientation_in_header(std::string_view bytes) {
  OptionalBytes exif;
  if (is_png(bytes)) exif = png_chunk(bytes, "eXIf");
  if (is_webp(bytes)) exif = webp_chunk(bytes, "EXIF");
  if (is_jpeg_picture(bytes)) {
    exif = jpeg_segment(bytes, [](std::uint32_t marker, std::string_view content) {
      return marker == 0xE1 && content.starts_with(exif_prefix);
    });
  }
  return orientation_in_exif(exif.value_or(""));
}

}  // namespace stereoscope
