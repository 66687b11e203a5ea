#include "io/video/ffmpeg.hpp"

#include <algorithm>
#include <array>

#include "io/video/complaints.hpp"

namespace stereoscope::video {

const Ffmpeg& ffmpeg() {
  static const Ffmpeg loaded = [] {
    Ffmpeg made;
    made.av_log_set_callback(Complaints::hear);
    return made;
  }();
  return loaded;
}

std::string error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  ffmpeg().av_strerror(code, text.data(), text.size());
  return text.data();
}

std::string_view tag_of(const AVDictionary* tags, std::string_view key) {
  const AVDictionaryEntry* tag = ffmpeg().av_dict_get(tags, std::string(key).c_str(), nullptr, 0);
  return tag != nullptr ? tag->value : "";
}

Duration to_duration(std::int64_t ticks, const AVStream& stream) {
  // A damaged file may give any time, and differences of these must not overflow.
  constexpr std::int64_t farthest = std::int64_t{1} << 61;
  return std::chrono::nanoseconds(std::clamp(
      ffmpeg().av_rescale_q(ticks, stream.time_base, {1, std::nano::den}), -farthest, farthest));
}

}  // namespace stereoscope::video
