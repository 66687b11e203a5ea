#pragma once

#include <map>
#include <vector>

#include "io/video/demuxer.hpp"

namespace stereoscope::video {

/// Where a track's frames are. Containers count and seek only roughly, so every packet is read.
struct VideoIndex {
  static constexpr std::int64_t no_frame = -1;

  struct Packet {
    /// What tells it from the others, if anything does: a time, or else its place in the file.
    std::int64_t stamp = AV_NOPTS_VALUE;
    std::int64_t seek_to = AV_NOPTS_VALUE;
    int bytes = 0;
    std::int64_t frame = no_frame;  ///< Its place in the order of showing.
    bool key = false;
  };

  /// Reads to the end.
  VideoIndex(Demuxer& demuxer, int track);

  /// It rises through the file.
  [[nodiscard]] std::int64_t decoding_stamp(const AVPacket& packet) const {
    return has_times ? packet.dts : packet.pos;
  }
  [[nodiscard]] std::int64_t stamp_of(const AVPacket& packet) const {
    return has_pts ? packet.pts : decoding_stamp(packet);
  }

  std::vector<Packet> packets;
  std::int64_t frames = 0;
  std::vector<Duration> times;  ///< Of each frame, or empty.
  /// Where decoding can start: from a frame to its packet.
  std::map<std::int64_t, std::size_t> key_frames;
  bool has_times;
  bool has_pts = true;
  /// Whether the times show that frames are stored out of order. In AVI and bare H.264 they never
  /// do, and then `Packet::frame` may be wrong.
  bool shows_order = false;
  bool cut_short = false;

 private:
  void read_packets(Demuxer& demuxer, int track);
  /// Gives the packets of the frames, in the order of showing.
  std::vector<std::size_t> order_frames();
};

}  // namespace stereoscope::video
