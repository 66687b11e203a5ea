#include "apps/viewer/words.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "image/frame.hpp"

namespace stereoscope {
namespace {

std::array<std::string_view, 2> sides_of(Layout layout) {
  switch (layout) {
    case Layout::side_by_side_half: return {"Left half", "Right half"};
    case Layout::top_bottom:
    case Layout::top_bottom_half: return {"Top", "Bottom"};
    case Layout::rows: return {"Screen rows 0, 2, 4", "Screen rows 1, 3, 5"};
    case Layout::columns: return {"Screen columns 0, 2, 4", "Screen columns 1, 3, 5"};
    case Layout::checkerboard: return {"Even pixels", "Odd pixels"};
    case Layout::anaglyph:
    case Layout::anaglyph_grey: return {"Red", "Cyan"};
    case Layout::blend: return {"Blend of", "And"};
    case Layout::difference: return {"Difference of", "And"};
    case Layout::quad_buffer: return {"Left buffer", "Right buffer"};
    default: return {};
  }
}

}  // namespace

std::string describe_engine(EngineKind engine) {
  switch (engine) {
    case EngineKind::cuda: return "on the GPU with CUDA";
    case EngineKind::opencv: return "on the GPU with OpenCV";
    case EngineKind::gl: return "with OpenGL";
    default: return "on the CPU";
  }
}

std::string describe_mode(const Mode& mode) {
  std::string text =
      fmt::format("{}, {} demosaic", describe_engine(mode.engine), name_of(mode.demosaic));
  if (uses_cuda(mode.engine)) text += fmt::format(", {} interop", name_of(mode.interop));
  return text;
}

std::string describe_frames(const RawFormat& format) {
  constexpr Names<count_of<Pattern>> kinds{"Bayer RGGB", "Bayer GRBG", "Bayer GBRG",
                                           "Bayer BGGR", "grey",       "colour"};
  return fmt::format("{}, {}-bit {}", to_string(format.size), format.bits,
                     kinds.at(static_cast<std::size_t>(format.pattern)));
}

std::string describe_pane(const Pane& pane, std::size_t side, Layout layout) {
  const std::string_view where = sides_of(layout).at(side);
  const std::string eye = where.empty() ? std::string(pane.eye == 0 ? "Left" : "Right")
                                        : fmt::format("{}: {}", where, eye_name(pane.eye));
  return eye + (pane.scale.x < 0 ? " eye, mirrored" : " eye");
}

std::string describe_time(Duration time, bool with_date) {
  if (time < std::chrono::years(20)) return fmt::format("{:.3f} s", to_milliseconds(time) / 1000);
  const auto count = time / std::chrono::milliseconds(1);
  const std::tm utc = fmt::gmtime(static_cast<std::time_t>(count / 1000));
  const std::string date = with_date ? fmt::format("{:%F} ", utc) : "";
  return fmt::format("{}{:%T}.{:03} UTC", date, utc, count % 1000);
}

}  // namespace stereoscope
