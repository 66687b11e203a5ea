#include "sink/video_writer.hpp"

#include <cstdint>
#include <system_error>

#include "base/big_endian.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "os/advice.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

// RGBA pictures for ffmpeg's input, in Matroska, because its raw input has no times.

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

/// `following` more bytes of the element come after `content`.
std::string element(Id id, const std::string& content, std::uint64_t following = 0) {
  const std::string name = big_endian_bytes(static_cast<std::uint32_t>(id));
  return name.substr(name.find_first_not_of('\0')) +
         big_endian_bytes(eight_byte_size | (content.size() + following)) + content;
}

std::string number(Id id, std::int64_t value) { return element(id, big_endian_bytes(value)); }

/// What comes before all pictures. `period` is the usual time from one to the next.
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

/// What comes before the `bytes` of one picture.
std::string video_frame_header(Duration time, std::size_t bytes) {
  const std::string first_track_key_frame("\x81\0\0\x80", 4);
  return element(
      Id::cluster,
      number(Id::timestamp, std::chrono::round<std::chrono::microseconds>(time).count()) +
          element(Id::simple_block, first_track_key_frame, bytes),
      bytes);
}

/// FFmpeg 4 has only the first name of this option, and FFmpeg 9 only the second.
std::string_view frame_rate_option() {
  const NewFile nowhere("/dev/null", IfExists::refuse);
  return ChildProcess({"ffmpeg", "-vsync", "passthrough", "-version"}, nowhere).wait()
             ? "-vsync"
             : "-fps_mode";
}

std::vector<std::string> command_for(const NewFile& file, const VideoOptions& options) {
  const std::string filters =
      fmt::format("{}scale=out_color_matrix=bt709:flags=accurate_rnd,format={}",
                  options.full_colour ? "" : "pad=ceil(iw/2)*2:ceil(ih/2)*2,",
                  options.full_colour ? "yuv444p" : "yuv420p");
  const bool matroska = has_extension(file.path(), ".mkv");
  const std::string_view container = has_extension(file.path(), ".mov") ? "mov" : "mp4";
  std::string tags;
  if (const std::string_view mode = stereo_mode_of(options.layout); !mode.empty())
    tags = fmt::format("-metadata{} {}={}", matroska ? ":s:v" : "", stereo_mode_key, mode);
  // In a pipe, the index cannot be written afterwards.
  const std::string_view fragments = file.in_place() ? "+frag_keyframe+empty_moov+delay_moov" : "";
  // Frames that are coded out of order need an edit list, and get wrong times around a long gap.
  const std::string words = fmt::format(
      "ffmpeg -nostdin -loglevel error -f matroska -i pipe:0 {} passthrough -enc_time_base "
      "1:90000 -vf {} -colorspace bt709 -color_primaries bt709 -color_trc bt709 -preset veryfast "
      "-crf 18 -bf 0 {} {} -f {} -y",
      frame_rate_option(), filters, tags,
      // FFmpeg 4's edit list cuts off the last frame.
      matroska ? "" : fmt::format("-use_editlist 0 -movflags use_metadata_tags{}", fragments),
      matroska ? "matroska" : container);
  std::vector<std::string> command;
  for (const std::string_view word : split(words, " ")) command.emplace_back(word);
  // The prefix keeps any name from being taken for an option or a protocol.
  command.push_back(file.in_place() ? "pipe:1" : "file:" + file.current_path().string());
  return command;
}

}  // namespace

VideoWriter::VideoWriter(const fs::path& path, const VideoOptions& options) try
    : size_(options.size),
      file_(path, options.if_exists),
      encoder_(command_for(file_, options), file_) {
  send(video_stream_header(size_, period_of(options.fps)));
} catch (const std::system_error& failure) {
  throw Error({ErrorKind::output},
              "cannot start ffmpeg, which encodes video: {}. {}, or export to a folder of PNGs.",
              failure.code().message(), advice::install_ffmpeg);
}

void VideoWriter::add(const Image& image, Duration time) {
  if (image.format.size != size_ || image.format.depth != 8) {
    throw Error({ErrorKind::output},
                "a video of {} at 8 bits cannot take an image of {} at {}. Export PNGs instead.",
                to_string(size_), to_string(image.format.size), image.format.depth);
  }
  file_.check_not_deleted();
  ++images_;
  send(video_frame_header(time, image.bytes.size()));
  send({reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()});
}

void VideoWriter::send(std::string_view bytes) {
  if (encoder_.send(bytes)) return;
  encoder_.wait();
  fail();
}

void VideoWriter::fail() const {
  const std::string said = encoder_.messages();
  throw Error({ErrorKind::output},
              "ffmpeg could not write {}: {}. Check the free space, and that it has libx264.",
              file_.path().string(), said.empty() ? "it ended early" : said);
}

void VideoWriter::finish() {
  if (images_ == 0)
    throw Error({ErrorKind::output}, "no pair came, so {} was not written.", file_.path().string());
  // Some releases report a full disk, and then end with success.
  if (!encoder_.wait() || contains(encoder_.messages(), "Error")) fail();
  file_.check_not_deleted();
  if (std::error_code ignored; !file_.in_place() && file_.native().size(ignored) == 0) fail();
  file_.publish();
}

}  // namespace stereoscope
