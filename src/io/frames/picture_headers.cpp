#include "io/frames/picture_headers.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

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

int orientation_in_exif(std::string_view exif) {
  constexpr std::uint32_t orientation_tag = 274;
  constexpr std::uint32_t long_type = 4;
  constexpr std::uint64_t entry_bytes = 12;
  if (exif.starts_with(exif_prefix)) exif.remove_prefix(exif_prefix.size());
  if (!is_tiff(exif)) return 1;
  const auto number = exif.starts_with("II") ? little_endian : big_endian;
  const std::uint64_t directory = number(exif, 4, 4);
  for (std::uint32_t i = 0; i < number(exif, directory, 2); ++i) {
    const std::uint64_t entry = directory + 2 + i * entry_bytes;
    if (number(exif, entry, 2) != orientation_tag) continue;
    const std::uint32_t tag =
        number(exif, entry + 8, number(exif, entry + 2, 2) == long_type ? 4 : 2);
    return tag >= 1 && tag <= 8 ? static_cast<int>(tag) : 1;
  }
  return 1;
}

}  // namespace

bool is_png(std::string_view start) { return start.starts_with("\x89PNG\r\n"); }

bool is_jpeg_picture(std::string_view start) { return start.starts_with("\xFF\xD8\xFF"); }

bool is_tiff(std::string_view start) {
  const std::string_view magic = start.substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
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

bool is_multi_picture(std::string_view jpeg) {
  const auto lists_pictures = [](std::uint32_t marker, std::string_view content) {
    return marker == 0xE2 && content.starts_with("MPF");
  };
  return jpeg_segment(jpeg, lists_pictures).has_value();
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
