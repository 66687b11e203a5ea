#include "capture/own_frames.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "image/pixel_format.hpp"
#include "io/calib/load_calibration.hpp"

namespace stereoscope {
namespace {

/// Only the layout says where the caller's memory ends. A window's saved settings may hold these.
void warn_of_other_layout(const FrameLayout& layout, const RawFormat& format,
                          const Options& options) {
  const RawOptions& raw = options.files.raw;
  const std::string& name = options.camera.pixel_format;
  for (const auto& [option, differs] :
       {std::pair{"--size", raw.size && raw.size != format.size},
        {"--stride", raw.stride > 0 && raw.stride != format.stride()},
        {"--offset", raw.offset > 0},
        {"--split", options.files.split.has_value()},
        {"--pixel-format", !name.empty() && name != layout.pixel_format}}) {
    if (differs) log::warn("{} has no effect on pushed frames: FrameLayout describes them", option);
  }
}

}  // namespace

PipelineSetup setup_for_own_frames(const FrameLayout& layout, const Options& options) {
  if (!options.sources.empty())
    throw Error("'{}' is not an option. To read a source, use open.", options.sources.front());
  const std::optional<PixelFormat> named = pixel_format_named(layout.pixel_format);
  if (!named) {
    throw Error(
        "pixel_format cannot be '{}'. Use a GenICam, V4L2 or ROS name, such as BayerRG12p, pRAA or "
        "bayer_rggb16.",
        layout.pixel_format);
  }
  const int channels = RawFormat{.pattern = named->pattern}.channels();
  const RawOptions& raw = options.files.raw;
  RawFormat format{{layout.width, layout.height},
                   raw.pattern.value_or(named->pattern),
                   raw.bits.value_or(named->bits),
                   raw.packing.value_or(named->packing),
                   layout.stride};
  check_format(format, "the frame layout");
  warn_of_other_layout(layout, format, options);
  constexpr std::size_t alignment = 256;
  PipelineSetup setup{.buffer_bytes = max_eyes * round_up(format.frame_bytes(), alignment),
                      .depth = options.depth,
                      .colour = options.colour};
  std::vector<Size> upright;
  for (const Orientation& orientation : options.orientation) {
    setup.eyes.push_back({format, orientation});
    upright.push_back(upright_size(orientation, format.size));
    format.pattern = options.files.right_pattern.value_or(format.pattern);
  }
  if (format.channels() != channels || setup.eyes[0].format.channels() != channels)
    throw Error("--bayer cannot change how many channels {} has. Leave it out.",
                layout.pixel_format);
  if (options.calibration.empty()) return setup;
  Calibration calibration = load_calibration(options.calibration, upright);
  for (std::size_t eye = 0; eye < max_eyes; ++eye)
    setup.eyes[eye].table = std::move(calibration.tables.at(eye));
  return setup;
}

}  // namespace stereoscope
