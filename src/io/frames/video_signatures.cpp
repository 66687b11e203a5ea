#include "io/frames/video_signatures.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view start_code = "\0\0\1"sv;

/// A file starts with `first`, and has `later` soon after.
struct Signature {
  std::string_view first;
  std::string_view later;
};

constexpr auto signatures = std::to_array<Signature>({
    {"\x1A\x45\xDF\xA3", "\x42\x82"},            // Matroska or WebM
    {"RIFF", "AVI LIST"},                        // AVI
    {"YUV4MPEG2", ""},                           // Y4M
    {"DKIF\0\0"sv, ""},                          // IVF
    {"FLV\1", "\0\0\0\x09"sv},                   // FLV
    {"OggS\0"sv, ""},                            // Ogg
    {"\x30\x26\xB2\x75\x8E\x66\xCF\x11", ""},    // ASF or WMV
    {"\xB7\xD8\x00\x20\x37\x49\xDA\x11"sv, ""},  // WTV
    {"\x06\x0E\x2B\x34\x02\x05", ""},            // MXF
    {"nut/multimedia", ""},                      // NUT
    {".RMF\0"sv, ""},                            // RealMedia
    {"GIF89a", ""},                              // GIF
    {"GIF87a", ""},                              // GIF
    {"\x1F\x07\x00\x3F"sv, "\x3F\x07\x00"sv},    // DV
    {"\x1F\x07\x00\xBF"sv, "\x3F\x07\x00"sv},    // DV
    {"BBCD\0"sv, ""},                            // Dirac
    {"CI\x2C\0"sv, "\x2C\0\0\0"sv},              // Cine
    {"MLVI\x34\0"sv, ""},                        // MLV
    {"\xED\xFE\0\0N\0o\0r\0"sv, ""},             // Norpix
    {"--", "image/jpeg"},                        // Motion JPEG
    {"\0\0\1\xBA"sv, "\0\0\1\xBB"sv},            // MPEG
    {"\0\0\1\xBA"sv, "\0\0\1\xE0"sv},            // MPEG
    {"\0\0\1\xB3"sv, "\0\0\1\xB8"sv},            // MPEG
    {"\0\0\1\xB0"sv, "\0\0\1\xB5"sv},            // MPEG-4
});

int byte_at(std::string_view bytes, std::size_t offset) {
  return offset < bytes.size() ? static_cast<std::uint8_t>(bytes[offset]) : -1;
}

/// A box is its length, then its type.
bool starts_with_box(std::string_view start, std::uint64_t file_size) {
  if (start.size() < 8) return false;
  std::uint64_t length = 0;
  for (std::size_t i = 0; i < 4; ++i) length = length << 8 | byte_at(start, i);
  const std::string_view type = start.substr(4, 4);
  if (type == "moov" || type == "mdat" || type == "moof") return length <= file_size;
  return length <= 0xFFFF && is_one_of(type, "ftyp styp free skip wide pnot");
}

/// Packets start with a sync byte, which is also a grey; so their counters must count too.
bool is_transport_stream(std::string_view start, std::size_t packet_bytes) {
  constexpr int sync = 0x47;
  constexpr int empty_stream = 0x1FFF;
  const std::size_t packets = start.size() / packet_bytes;
  const auto is_packet_at = [&](std::size_t first) {
    std::array<int, empty_stream + 1> next{};
    bool counted = false;
    for (std::size_t at = first; at + 4 <= start.size(); at += packet_bytes) {
      const int stream = (byte_at(start, at + 1) << 8 | byte_at(start, at + 2)) & empty_stream;
      const int flags = byte_at(start, at + 3);
      if (byte_at(start, at) != sync || (flags & 0xC0) != 0 || (flags & 0x30) == 0) return false;
      if (stream == empty_stream || (flags & 0x10) == 0) continue;
      const int counter = 0x10 | (flags & 0x0F);
      if (next.at(stream) != 0 && next.at(stream) != counter) return false;
      counted = counted || next.at(stream) != 0 || stream == 0;
      next.at(stream) = 0x10 | ((counter + 1) & 0x0F);
    }
    return counted;
  };
  for (std::size_t first = 0; packets >= 3 && first < packet_bytes; ++first) {
    if (byte_at(start, first) == sync && is_packet_at(first)) return true;
  }
  return false;
}

/// H.264 and H.265 start with parameter sets, one after the other.
bool is_bare_stream(std::string_view start) {
  if (!start.starts_with(start_code) && !start.starts_with("\0\0\0\1"sv)) return false;
  constexpr std::string_view profiles = "\x2C\x42\x4D\x53\x56\x58\x64\x6E\x76\x7A\x80\xF4";
  for (std::size_t at = start.find(start_code); at != std::string_view::npos;) {
    const std::size_t next = start.find(start_code, at + 3);
    if (next == std::string_view::npos) break;
    const bool h264 = (byte_at(start, at + 3) & 0x9F) == 7 && byte_at(start, at + 3) > 0x20 &&
                      contains(profiles, start.substr(at + 4, 1)) &&
                      (byte_at(start, next + 3) & 0x9F) == 8;
    const bool h265 = start.substr(at + 3, 2) == "\x40\1" && start.substr(next + 3, 2) == "\x42\1";
    if (h264 || h265) return true;
    at = next;
  }
  return false;
}

/// An empty delimiter, then a sequence header of a likely length.
bool is_bare_av1(std::string_view start) {
  return start.starts_with("\x12\0\x0A"sv) && byte_at(start, 3) >= 8 && byte_at(start, 3) < 32 &&
         (byte_at(start, 4) & 0x9F) == 0 && byte_at(start, 5) == 0;
}

}  // namespace

bool starts_as_video(std::string_view start, std::uint64_t size) {
  const auto has = [&](const Signature& signature) {
    return start.starts_with(signature.first) && contains(start, signature.later);
  };
  const auto has_packets_of = [&](std::size_t bytes) { return is_transport_stream(start, bytes); };
  return std::ranges::any_of(signatures, has) || starts_with_box(start, size) ||
         is_bare_stream(start) || is_bare_av1(start) ||
         std::ranges::any_of(std::array<std::size_t, 3>{188, 192, 204}, has_packets_of);
}

bool has_video_name(const std::filesystem::path& path) {
  return has_extension(path,
                       ".mp4 .m4v .mov .mkv .webm .avi .wmv .flv .mpg .mpeg .ts .mts .m2ts .h263 "
                       ".h264 .264 .h265 .265 .hevc .mjpg .mjpeg .y4m .ivf .obu .ogv .3gp .mxf "
                       ".svo .svo2");
}

}  // namespace stereoscope
