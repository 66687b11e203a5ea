#include "capture/unused_options.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "capture/options/options.hpp"
#include "image/frame.hpp"
#include "source/source_info.hpp"

namespace stereoscope {

void warn_of_unused_options(const Options& given, const SourceInfo& source, SourceTraits traits) {
  const auto warn = [&](bool when, std::initializer_list<const char*> names,
                        std::string_view what) {
    for (const char* name : names) {
      if (when && !get_option(given, name).empty()) log::warn("--{} {}", name, what);
    }
  };
  const auto is_mono = [](const EyeInfo& eye) { return eye.format.pattern == Pattern::mono; };
  warn(!traits.cameras, {"pair", "tolerance"},
       "has no effect on stored frames, which pair by their names and times");
  warn(!traits.calibrated,
       {"alpha", "lens-model", "cameras", "calib-keys", "binning", "crop", "unit", "rectify"},
       "has no effect without a calibration. Give --calib");
  warn(std::ranges::all_of(source.eyes, is_mono), {"white-balance", "colour-matrix"},
       "has no effect on grey frames. If they are a mosaic, give --bayer");
  warn(source.eyes.size() < max_eyes, {"match-gain"},
       "has no effect on one eye. Give a second source or --split");
  warn(std::ranges::count(given.sources, "demo") > 0, {"stride", "offset"},
       "has no effect on the demo");
  warn(source.eyes.front().format.bits != source.eyes.back().format.bits, {"black", "white"},
       "is one sample value for both eyes, but they differ in bits. Convert one, or leave it out");
}

}  // namespace stereoscope
