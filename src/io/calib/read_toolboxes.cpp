// The results of two calibration programs: mrcal, and Bouguet's toolbox for MATLAB.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/calib/key_spelling.hpp"
#include "io/calib/read_context.hpp"

namespace stereoscope {
namespace {

PlacedCamera read_mrcal_camera(const ReadContext& context, const Document& document) {
  const Entry& model = context.use(document.require("lensmodel"));
  std::string name = squash(model.text);
  replace_first(name, "lensmodel");
  const std::size_t count =
      replace_first(name, "opencv") ? parse_number<std::size_t>(name).value_or(0) : 0;
  if (name != "pinhole" && !is_one_of(name, "4 5 8 12")) {
    throw Error(
        "{} is \"{:.60}\", which is not supported. Convert it with: mrcal-convert-lensmodel "
        "LENSMODEL_OPENCV8 FILE",
        model.where(), model.text);
  }
  const Entry& intrinsics = document.require("intrinsics");
  const std::vector<double>& v = intrinsics.expect({4 + count}, model.text);
  Lens lens{LensModel::pinhole,
            context.matrix(intrinsics.with({v.begin(), v.begin() + 4})),
            {v.begin() + 4, v.end()}};
  if (count == 0) lens.distortion.resize(4);
  const Entry* newer = document.find("rt_cam_ref");
  const std::vector<double>& rt =
      context.use(newer != nullptr ? *newer : document.require("extrinsics")).expect({6}, "a pose");
  return {{.lens = lens, .size = context.size(document.require("imagersize"))},
          cv::Affine3d(cv::Vec3d(rt.data()), cv::Vec3d(rt.data() + 3)).inv()};
}

/// At any level: as text, the results stand under headings.
const Entry* bouguet_entry(const Document& document, std::string_view name) {
  const auto found = std::ranges::find(document.entries, squash(name),
                                       [](const Entry& entry) { return entry.path.back(); });
  return found == document.entries.end() ? nullptr : &*found;
}

bool is_bouguet(const Document& document) {
  return std::ranges::all_of(
      split("fc_left cc_left kc_left fc_right cc_right kc_right om T", " "),
      [&](std::string_view name) { return bouguet_entry(document, name) != nullptr; });
}

}  // namespace

std::optional<StereoRig> read_mrcal(const ReadContext& context) {
  std::vector<const Document*> files;
  for (const Document& document : context.documents) {
    if (document.find("lensmodel") != nullptr && document.find("imagersize") != nullptr)
      files.push_back(&document);
  }
  if (files.empty()) return std::nullopt;
  context.report.format = "mrcal";
  const std::map<int, const Document*> numbered = number_camera_files(files);
  return placed_rig(context.choose_cameras(camera_numbers(numbered)),
                    [&](int number) { return read_mrcal_camera(context, *numbered.at(number)); });
}

std::optional<StereoRig> read_bouguet(const ReadContext& context) {
  const Document* document = context.only_document(is_bouguet);
  if (document == nullptr) return std::nullopt;
  context.report.format = "Bouguet";
  const auto entry = [&](const std::string& name) -> const Entry& {
    return *bouguet_entry(*document, name);
  };
  std::optional<Size> size;
  if (bouguet_entry(*document, "nx") != nullptr && bouguet_entry(*document, "ny") != nullptr)
    size = context.size(entry("nx"), entry("ny"));
  const LensModel model = context.options.lens_model.value_or(LensModel::pinhole);
  StereoRig rig{.unit = 0.001};
  for (const std::string side : {"left", "right"}) {
    rig.cameras.push_back({side,
                           {model, context.matrix(entry("fc_" + side), entry("cc_" + side)),
                            context.distortion(entry("kc_" + side), model)},
                           size});
  }
  const cv::Matx33d turn = context.rotation(entry("om"));
  rig.left_to_right = cv::Affine3d(turn, context.translation(entry("T")));
  return rig;
}

}  // namespace stereoscope
