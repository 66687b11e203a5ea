#include "io/video/video_index.hpp"

#include <algorithm>
#include <utility>

namespace stereoscope::video {

VideoIndex::VideoIndex(Demuxer& demuxer, int track) : has_times(demuxer.has_times()) {
  read_packets(demuxer, track);
  // Some containers mark none.
  if (!packets.empty() && std::ranges::none_of(packets, &Packet::key)) packets.front().key = true;
  for (const std::size_t place : order_frames()) {
    packets[place].frame = frames++;
    if (has_times && packets[place].stamp != AV_NOPTS_VALUE)
      times.push_back(to_duration(packets[place].stamp, demuxer.track(track)));
  }
  if (std::ssize(times) != frames) times.clear();
  for (std::size_t place = 0; place < packets.size(); ++place) {
    // An edit list may hide the first key frame.
    if (packets[place].key && (key_frames.empty() || packets[place].frame != no_frame))
      key_frames.emplace(key_frames.empty() ? 0 : packets[place].frame, place);
  }
}

void VideoIndex::read_packets(Demuxer& demuxer, int track) {
  std::vector<std::int64_t> decoding_times;
  Duration end{};
  bool last_is_whole = true;
  while (const AVPacket* packet = demuxer.next()) {
    const AVStream& stream = demuxer.track(packet->stream_index);
    end = std::max(end, to_duration(std::max(packet->pts, packet->dts), stream) +
                            to_duration(packet->duration, stream));
    if (packet->stream_index != track) continue;
    has_pts = has_pts && packet->pts != AV_NOPTS_VALUE;
    const bool hidden = (packet->flags & AV_PKT_FLAG_DISCARD) != 0;
    decoding_times.push_back(decoding_stamp(*packet));
    const auto [lower, higher] = std::minmax(packet->pts, decoding_times.back());
    packets.push_back({packet->pts, lower == AV_NOPTS_VALUE ? higher : lower, packet->size,
                       hidden ? no_frame : 0, (packet->flags & AV_PKT_FLAG_KEY) != 0});
    last_is_whole = (packet->flags & AV_PKT_FLAG_CORRUPT) == 0;
  }
  for (std::size_t place = 0; !has_pts && place < packets.size(); ++place)
    packets[place].stamp = decoding_times[place];
  // Joined recordings start their clock again, and must not be sorted into each other.
  std::erase(decoding_times, AV_NOPTS_VALUE);
  shows_order = has_pts && std::ranges::is_sorted(decoding_times) &&
                !std::ranges::is_sorted(packets, {}, &Packet::stamp);

  if (!last_is_whole) packets.pop_back();
  const Duration slack = std::chrono::milliseconds(250) + end / 100;
  cut_short = !last_is_whole || !demuxer.problem().empty() ||
              demuxer.stated_length().value_or(end) > end + slack;
}

std::vector<std::size_t> VideoIndex::order_frames() {
  // Nothing can be decoded that is stored or shown before the first key frame.
  const auto first_key = std::ranges::find_if(packets, &Packet::key);
  std::vector<std::size_t> shown;
  for (auto packet = packets.begin(); packet != packets.end(); ++packet) {
    if (std::exchange(packet->frame, no_frame) != no_frame && packet >= first_key &&
        (!shows_order || packet->stamp >= first_key->stamp))
      shown.push_back(packet - packets.begin());
  }
  const auto stamp = [&](std::size_t place) { return packets[place].stamp; };
  if (shows_order) std::ranges::stable_sort(shown, {}, stamp);
  return shown;
}

}  // namespace stereoscope::video
