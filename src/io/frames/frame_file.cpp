#include "io/frames/frame_file.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/npy.hpp"
#include "io/frames/containers.hpp"
#include "io/frames/picture_headers.hpp"

namespace stereoscope {
namespace {

using namespace std::string_view_literals;

// Video files are recognised only so that their bytes are never shown as pixels.

constexpr std::size_t examined_bytes = 4096;
constexpr std::string_view start_code = "\0\0\1"sv;

/// A file starts with `first`, and has `later` soon after.
struct Signature {
  std::string_view kind;
  std::string_view first;
  std::string_view later;
};

constexpr auto signatures = std::to_array<Signature>({
    {"Matroska or WebM", "\x1A\x45\xDF\xA3", "\x42\x82"},
    {"AVI", "RIFF", "AVI LIST"},
    {"Y4M", "YUV4MPEG2", ""},
    {"IVF", "DKIF\0\0"sv, ""},
    {"FLV", "FLV\1", "\0\0\0\x09"sv},
    {"Ogg", "OggS\0"sv, ""},
    {"ASF or WMV", "\x30\x26\xB2\x75\x8E\x66\xCF\x11", ""},
    {"WTV", "\xB7\xD8\x00\x20\x37\x49\xDA\x11"sv, ""},
    {"MXF", "\x06\x0E\x2B\x34\x02\x05", ""},
    {"NUT", "nut/multimedia", ""},
    {"RealMedia", ".RMF\0"sv, ""},
    {"GIF", "GIF89a", ""},
    {"GIF", "GIF87a", ""},
    {"DV", "\x1F\x07\x00\x3F"sv, "\x3F\x07\x00"sv},
    {"DV", "\x1F\x07\x00\xBF"sv, "\x3F\x07\x00"sv},
    {"Dirac", "BBCD\0"sv, ""},
    {"Cine", "CI\x2C\0"sv, "\x2C\0\0\0"sv},
    {"MLV", "MLVI\x34\0"sv, ""},
    {"Norpix", "\xED\xFE\0\0N\0o\0r\0"sv, ""},
    {"Motion JPEG", "--", "image/jpeg"},
    {"MPEG", "\0\0\1\xBA"sv, "\0\0\1\xBB"sv},
    {"MPEG", "\0\0\1\xBA"sv, "\0\0\1\xE0"sv},
    {"MPEG", "\0\0\1\xB3"sv, "\0\0\1\xB8"sv},
    {"MPEG-4", "\0\0\1\xB0"sv, "\0\0\1\xB5"sv},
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

/// Only for a file that is not opened as a JPEG, whose decoder finds the next picture itself.
bool is_motion_jpeg(std::string_view start, const InputFile& file) {
  constexpr std::size_t longest_first_frame = 8 << 20;
  return is_jpeg_picture(start) && has_extension(file.name(), ".raw .bin .bayer .dat") &&
         contains(file.read_some(0, longest_first_frame), "\xFF\xD9\xFF\xD8\xFF");
}

/// An empty delimiter, then a sequence header of a likely length.
bool is_bare_av1(std::string_view start) {
  return start.starts_with("\x12\0\x0A"sv) && byte_at(start, 3) >= 8 && byte_at(start, 3) < 32 &&
         (byte_at(start, 4) & 0x9F) == 0 && byte_at(start, 5) == 0;
}

/// As "Matroska or WebM", from the content. It takes more than raw pixels could spell by chance.
std::optional<std::string_view> video_kind(const InputFile& file) {
  const std::string bytes = file.read_some(0, examined_bytes);
  const std::string_view start = bytes;
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.first) && contains(start, signature.later))
      return signature.kind;
  }
  if (starts_with_box(start, file.size())) return "MP4, MOV or HEIF";
  if (is_bare_stream(start)) return "H.264 or H.265";
  if (is_motion_jpeg(start, file)) return "Motion JPEG";
  if (is_bare_av1(start)) return "AV1";
  for (const std::size_t packet_bytes : {188, 192, 204}) {
    if (is_transport_stream(start, packet_bytes)) return "MPEG-TS";
  }
  return std::nullopt;
}

bool has_video_name(const std::filesystem::path& path) {
  return has_extension(path,
                       ".mp4 .m4v .mov .mkv .webm .avi .wmv .flv .mpg .mpeg .ts .mts .m2ts .h263 "
                       ".h264 .264 .h265 .265 .hevc .mjpg .mjpeg .y4m .ivf .obu .ogv .3gp .mxf "
                       ".svo .svo2");
}

bool is_netpbm(std::string_view start) {
  return start.size() > 2 && start[0] == 'P' && contains("2356", start.substr(1, 1)) &&
         contains(" \t\r\n#", start.substr(2, 1));
}

}  // namespace

void refuse_video(std::string_view name, std::string_view kind) {
  throw Error(
      "{} is a video file ({}), which cannot be played. Unpack it into an empty folder with "
      "`ffmpeg -i VIDEO FOLDER/%06d.png`, and name the folder.",
      name, kind);
}

std::unique_ptr<FrameFile> open_frame_file(const std::filesystem::path& path,
                                           const RawOptions& options) {
  InputFile file(path);
  const std::string start = file.read_some(0, 16);
  if (start.empty()) throw Error("{} is empty. Record or copy it again.", file.name());
  if (is_png(start)) return open_picture(std::move(file), "PNG");
  if (start.starts_with(npy_magic)) return open_npy(std::move(file));
  if (start.starts_with("LUCAM-RECORDER")) return open_ser(std::move(file), options);
  if (const auto kind = video_kind(file)) refuse_video(file.name(), *kind);

  // The shorter signatures could also be a headerless file's first pixels.
  const bool declared_raw = options.size && has_extension(path, ".raw .bin .bayer .dat");
  if (!declared_raw) {
    if (is_netpbm(start)) return open_netpbm(std::move(file));
    if (is_jpeg_picture(start)) return open_picture(std::move(file), "JPEG");
    if (is_tiff(start)) return open_tiff(std::move(file));
  }
  if (is_webp(start)) return open_picture(std::move(file), "WebP");
  if (start.starts_with("BM") && has_extension(path, ".bmp"))
    return open_picture(std::move(file), "BMP");
  // Some recorders leave the signature out.
  if (has_extension(path, ".ser")) return open_ser(std::move(file), options);
  if (has_extension(path, ".png .pgm .ppm .pnm .tif .tiff .jpg .jpeg .bmp .npy .dng")) {
    throw Error(
        "{} does not start as a {} file does. Copy it again; if it is headerless, name it .raw.",
        file.name(), path.extension().string());
  }
  if (has_video_name(path)) refuse_video(file.name(), "by its name");
  return open_headerless(std::move(file), options);
}

}  // namespace stereoscope
