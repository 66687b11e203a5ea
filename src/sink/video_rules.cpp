#include "sink/video_rules.hpp"

#include "base/error.hpp"

namespace stereoscope {

VideoFormat video_format_for(const Presentation& presentation, Size picture, std::size_t eyes,
                             double fps) {
  const Layout layout = presentation.layout;
  if (needs_two_pictures(layout))
    throw UsageError(
        "a video has one picture, and {} needs two. Use side-by-side, or left and then right",
        name_of(layout));
  const Size canvas = natural_canvas(layout, picture, eyes);
  return {canvas, fps, is_interleaved(layout) || is_anaglyph(layout),
          layout_of(presentation, eyes, canvas)};
}

double video_rate(const SinkSetup& setup) {
  const std::optional<double> own = setup.source.fps;
  // For cameras, --fps may be only a cap.
  if (own && setup.from_cameras) return *own;
  return setup.options.fps > 0 ? *setup.options.fps : own.value_or(usual_fps);
}

// --fps is the cameras' rate, but replaces a stored source's times.
bool keeps_times(const SinkSetup& setup) {
  return setup.from_cameras || (setup.source.timed && setup.options.fps.value_or(0) == 0);
}

}  // namespace stereoscope
