#include "sink/raw_video_stream.hpp"

#include <cstdint>

namespace stereoscope {
namespace {

/// Matroska's element ids (RFC 9559).
enum class Id : std::uint32_t {
  ebml = 0x1A45DFA3,
  doc_type = 0x4282,
  segment = 0x18538067,
  info = 0x1549A966,
  timestamp_scale = 0x2AD7B1,
  tracks = 0x1654AE6B,
  track_entry = 0xAE,
  track_number = 0xD7,
  track_type = 0x83,
  codec = 0x86,
  default_duration = 0x23E383,
  video = 0xE0,
  width = 0xB0,
  height = 0xBA,
  four_cc = 0x2EB524,
  cluster = 0x1F43B675,
  timestamp = 0xE7,
  simple_block = 0xA3,
};

constexpr std::uint64_t eight_byte_size = std::uint64_t{1} << 56;
constexpr std::uint64_t unknown_size = eight_byte_size - 1;

std::string big_endian(std::uint64_t value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

/// `following` more bytes of the element come after `content`.
std::string element(Id id, const std::string& content, std::uint64_t following = 0) {
  const std::string name = big_endian(static_cast<std::uint32_t>(id));
  return name.substr(name.find_first_not_of('\0')) +
         big_endian(eight_byte_size | (content.size() + following)) + content;
}

std::string number(Id id, std::int64_t value) { return element(id, big_endian(value)); }

}  // namespace

std::string video_stream_header(Size size, Duration period) {
  const std::string video = number(Id::width, size.width) + number(Id::height, size.height) +
                            element(Id::four_cc, "RGBA");
  const std::string track = number(Id::track_number, 1) + number(Id::track_type, 1) +
                            element(Id::codec, "V_UNCOMPRESSED") +
                            number(Id::default_duration, std::chrono::nanoseconds(period).count()) +
                            element(Id::video, video);
  return element(Id::ebml, element(Id::doc_type, "matroska")) +
         element(Id::segment, "", unknown_size) +
         element(Id::info, number(Id::timestamp_scale, 1000)) +
         element(Id::tracks, element(Id::track_entry, track));
}

std::string video_frame_header(Duration time, std::size_t bytes) {
  const std::string first_track_key_frame("\x81\0\0\x80", 4);
  return element(
      Id::cluster,
      number(Id::timestamp, std::chrono::round<std::chrono::microseconds>(time).count()) +
          element(Id::simple_block, first_track_key_frame, bytes),
      bytes);
}

}  // namespace stereoscope
