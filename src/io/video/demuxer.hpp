#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "base/immovable.hpp"
#include "io/frames/stated_layout.hpp"
#include "io/video/ffmpeg.hpp"

namespace stereoscope::video {

/// A file or a pipe. FFmpeg never opens one itself, so no name or content can lead it elsewhere.
struct ByteSource {
  /// Gives the count, and 0 at the end.
  std::function<std::size_t(std::uint64_t offset, std::span<std::uint8_t> bytes)> read;
  std::optional<std::uint64_t> size;  ///< Nothing for a pipe.
  std::string extension;              ///< Helps to find a format that has no signature.
};

/// A container's or an RTSP server's packets.
class Demuxer : Immovable {
 public:
  /// `name` starts the errors.
  Demuxer(std::string name, ByteSource source);
  /// Once `stop` is requested, a call that waits for the server fails.
  Demuxer(std::string name, const std::string& url, std::stop_token stop);
  ~Demuxer() override;

  /// Valid until the next call. Null at the end, where `problem` says if that came too soon.
  AVPacket* next();
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// To a key frame at or before this time, or so the format believes. With no times, to this byte.
  void seek(int track, std::int64_t place);

  [[nodiscard]] const AVStream& track(int index) const { return *format_->streams[index]; }
  /// Without cover pictures. A pipe may add more as it is read.
  [[nodiscard]] std::vector<int> video_tracks() const;
  /// FFmpeg makes times up for bare H.264 and Motion JPEG.
  [[nodiscard]] bool has_times() const;
  /// Only if the container says it.
  [[nodiscard]] std::optional<Duration> stated_length() const;

  // What the container says of a track, or else its frame.
  [[nodiscard]] StatedLayout layout(int index, const AVFrame& frame) const;
  /// As an EXIF tag.
  [[nodiscard]] int orientation(int index, const AVFrame& frame) const;

 private:
  using Settings = std::initializer_list<std::pair<const char*, const char*>>;

  /// Gives FFmpeg's result.
  int open(const std::string& url, Settings settings);
  /// Whether it is only picture files, one after the other.
  [[nodiscard]] bool holds_pictures() const;
  static int read_bytes(void* demuxer, std::uint8_t* bytes, int count);
  static std::int64_t seek_bytes(void* demuxer, std::int64_t offset, int whence);
  [[nodiscard]] const std::uint8_t* side_data(int index, AVPacketSideDataType of_track,
                                              const AVFrame& frame,
                                              AVFrameSideDataType of_frame) const;

  std::string name_;
  ByteSource source_;
  std::uint64_t position_ = 0;
  std::exception_ptr failure_;  ///< Of `source_`. It must not pass through FFmpeg.
  std::stop_token stop_;
  std::string problem_;
  Owned<AVIOContext> input_;
  Owned<AVFormatContext> format_;
  Owned<AVPacket> packet_ = own(ffmpeg().av_packet_alloc());
};

}  // namespace stereoscope::video
