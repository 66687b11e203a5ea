#include "sink/pair_sink.hpp"

#include "base/text.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

/// One row a kind, with the folder last.
constexpr std::array sink_kinds{
    SinkKind{".mp4 .mkv .mov", "a video (.mp4, .mkv or .mov)", open_video_sink},
    SinkKind{".png .jpg .jpeg", "a still (.png or .jpg)", open_still_sink, true},
    SinkKind{"", "a folder of PNGs", open_png_sink},
};

}  // namespace

const SinkKind& sink_kind_for(const std::filesystem::path& output) {
  if (std::error_code absent; std::filesystem::is_directory(output, absent))
    return sink_kinds.back();
  for (const SinkKind& kind : sink_kinds) {
    if (has_extension(output, kind.extensions)) return kind;
  }
  return sink_kinds.back();
}

std::string describe_sink_kinds() {
  std::vector<std::string> kinds;
  for (const SinkKind& kind : sink_kinds) kinds.emplace_back(kind.description);
  return join(kinds, ", or ");
}

}  // namespace stereoscope
