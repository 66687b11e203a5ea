#include "api/own_frames.hpp"

#include "core/error.hpp"
#include "core/pixel_format.hpp"

namespace stereoscope {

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
  constexpr std::size_t alignment = 256;
  PipelineSetup setup{.buffer_bytes = max_eyes * round_up(format.frame_bytes(), alignment),
                      .depth = options.depth,
                      .colour = options.colour};
  std::vector<Size> upright;
  for (const Orientation& orientation : options.orientation) {
    setup.eyes.push_back({format, orientation});
    upright.push_back(orientation.upright_size(format.size));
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
