// Stereolabs' .conf for a ZED.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/calib/scalars.hpp"
#include "rig/geometry/sensor_window.hpp"

namespace stereoscope {
namespace {

struct ZedResolution {
  std::string_view name;
  Size size;
};

constexpr std::array<ZedResolution, 7> zed_resolutions{{{"2K", {2208, 1242}},
                                                        {"FHD1200", {1920, 1200}},
                                                        {"FHD", {1920, 1080}},
                                                        {"HD", {1280, 720}},
                                                        {"SVGA", {960, 600}},
                                                        {"VGA", {672, 376}},
                                                        {"4K", {3840, 2160}}}};

/// Newer files hold the full model in [LEFT_DISTO], and at most an approximation beside fx.
Lens read_zed_lens(const Scalars& camera, const Scalars& disto) {
  const std::optional<LensModel>& asked = camera.context.options.lens_model;
  const bool only_camera_fits =
      asked == LensModel::equidistant && camera.like_fisheye() && !disto.like_fisheye();
  const bool filled_in = disto.any_of({"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"}) ||
                         (disto.has("k1") && !camera.has("k1"));
  const Scalars& source = filled_in && !only_camera_fits ? disto : camera;
  const LensModel model =
      asked.value_or(source.like_fisheye() ? LensModel::equidistant : LensModel::pinhole);
  if (model == LensModel::equidistant && source.any_of({"k5", "k6"})) {
    throw Error({.option = "lens-model"},
                "{}: {}k5 and k6 are those of a pinhole lens. Leave out --lens-model.",
                source.document.file, source.prefix);
  }
  return {model, camera.matrix(), source.distortion(model)};
}

std::vector<ZedResolution> resolutions_in(const Document& document) {
  std::vector<ZedResolution> found;
  for (const ZedResolution& resolution : zed_resolutions) {
    const std::string section = squash(fmt::format("LEFT_CAM_{}", resolution.name));
    if (std::ranges::any_of(document.entries,
                            [&](const Entry& entry) { return entry.path.front() == section; })) {
      found.push_back(resolution);
    }
  }
  return found;
}

ZedResolution choose_resolution(const ReadContext& context, const Document& document) {
  const std::vector<ZedResolution> present = resolutions_in(document);
  if (!context.frame) {
    context.report.size_assumed = present.size() > 1;
    return present.front();
  }
  const Size wanted = WindowFit::implied_size(context.options.window, *context.frame);
  std::vector<std::string> sizes;
  for (const ZedResolution& resolution : present) {
    if (resolution.size == wanted) return resolution;
    sizes.push_back(to_string(resolution.size));
  }
  throw SizeMisfitError(
      {fmt::format("{} covers eyes of {}, and these are {}.", document.file, join(sizes, ", "),
                   to_string(*context.frame)),
       "For a frame with both eyes give --split side-by-side, and for scaled frames --binning."});
}

}  // namespace

std::optional<StereoRig> read_zed(const ReadContext& context) {
  const Document* document = context.only_document(
      [](const Document& candidate) { return !resolutions_in(candidate).empty(); });
  if (document == nullptr) return std::nullopt;
  context.report.format = "ZED";
  const ZedResolution resolution = choose_resolution(context, *document);
  StereoRig rig{.unit = 0.001};
  for (const char* side : {"LEFT", "RIGHT"}) {
    const std::string section = fmt::format("{}_CAM_{}", side, resolution.name);
    const Lens lens = read_zed_lens({context, *document, section + '/'},
                                    {context, *document, fmt::format("{}_DISTO/", side)});
    rig.cameras.push_back({section, lens, resolution.size});
  }
  const Scalars stereo{context, *document, "STEREO/"};
  const auto sized = [&](std::string_view name) {
    return fmt::format("{}_{}", name, resolution.name);
  };
  const auto shift = [&](std::string_view name) {
    return stereo.has(sized(name)) ? stereo.get(sized(name)) : stereo.get_or_zero(name);
  };
  rig.left_to_right = cv::Affine3d(
      cv::Vec3d{stereo.get(sized("RX")), stereo.get(sized("CV")), stereo.get(sized("RZ"))},
      cv::Vec3d{-stereo.get("Baseline"), shift("TY"), shift("TZ")});
  return rig;
}

}  // namespace stereoscope
