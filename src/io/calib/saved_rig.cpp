// Our own calibration file: OpenCV's usual keys, and a few more for what those cannot say.
#include <opencv2/core.hpp>

#include "base/cv_size.hpp"
#include "base/text.hpp"
#include "image/frame.hpp"
#include "io/calib/read_context.hpp"
#include "io/calib/saved_rig.hpp"
#include "os/new_file.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/geometry/unit.hpp"

namespace stereoscope {
namespace {

constexpr const char* version_key = "stereoscope_calibration";
constexpr int version = 1;

std::string saved_key(std::string_view name, std::size_t eye) {
  return fmt::format("{}{}", name, eye + 1);
}

void write_camera(cv::FileStorage& file, const RigCamera& camera, std::size_t eye) {
  const Lens& lens = camera.lens;
  const Rectification& rectification = *camera.rectification;
  file << saved_key("lens_model", eye) << std::string(name_of(lens.model));
  file << saved_key("size", eye) << to_cv(*camera.size);
  file << saved_key("M", eye) << cv::Mat(lens.matrix);
  file << saved_key("D", eye) << cv::Mat(lens.distortion).reshape(1, 1);
  file << saved_key("xi_alpha_beta", eye) << cv::Vec3d(lens.xi, lens.alpha, lens.beta);
  file << saved_key("R", eye) << cv::Mat(rectification.rotation);
  file << saved_key("P", eye) << cv::Mat(rectification.projection);
  file << saved_key("rectified_size", eye) << to_cv(rectification.size.value_or(*camera.size));
  const auto& [binning, region] = camera.window;
  if (binning == std::array{1, 1} && region == cv::Rect()) return;
  file << saved_key("window", eye) << "{"
       << "binning_x" << binning[0] << "binning_y" << binning[1];
  file << "roi"
       << "{"
       << "x_offset" << region.x << "y_offset" << region.y;
  file << "width" << region.width << "height" << region.height << "}"
       << "}";
}

std::string to_text(const StereoRig& rig) {
  cv::FileStorage file(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  file << version_key << version;
  for (std::size_t eye = 0; eye < max_eyes; ++eye) write_camera(file, rig.cameras.at(eye), eye);
  if (rig.left_to_right) {
    file << "R" << cv::Mat(rig.left_to_right->rotation());
    file << "T" << cv::Mat(rig.left_to_right->translation());
  }
  if (rig.unit) file << "unit" << unit_name(*rig.unit);
  return file.releaseAndGetString();
}

RigCamera read_saved_camera(const ReadContext& context, const Document& document, std::size_t eye) {
  const auto entry = [&](std::string_view name) -> const Entry& {
    return context.use(document.require(saved_key(name, eye)));
  };
  const Entry& model_name = entry("lens_model");
  const std::optional<LensModel> model = from_name<LensModel>(model_name.text);
  if (!model) {
    throw Error("{} is \"{}\", which is not supported. Make it one of {}.", model_name.where(),
                model_name.text, join(all_names<LensModel>(), ", "));
  }
  const std::vector<double>& own = entry("xi_alpha_beta").expect({3}, "xi, alpha and beta");
  return {std::string(eye_name(eye)),
          {*model, context.matrix(entry("M")), context.distortion(entry("D"), *model), own[0],
           own[1], own[2]},
          context.size(entry("size")),
          Rectification{context.rotation(entry("R")), context.projection(entry("P")),
                        context.size(entry("rectified_size"))},
          read_stated_window(context, document, saved_key("window", eye) + '/')};
}

}  // namespace

std::optional<StereoRig> read_saved_rig(const ReadContext& context) {
  const Document* document = context.only_document(
      [](const Document& candidate) { return candidate.find(version_key) != nullptr; });
  if (document == nullptr) return std::nullopt;
  if (const Entry& given = document->require(version_key); given.scalar() != version) {
    throw Error("{} is {}, and this build reads version {}. Update Stereoscope.", given.where(),
                given.scalar(), version);
  }
  if (context.documents.size() > 1)
    context.report.warn(fmt::format("{} describes the whole rig, so the other files are not used.",
                                    document->file));
  context.report.format = "Stereoscope";
  StereoRig rig{.corrected = true};
  for (std::size_t eye = 0; eye < max_eyes; ++eye)
    rig.cameras.push_back(read_saved_camera(context, *document, eye));
  if (const Entry* translation = document->find("T")) {
    const cv::Matx33d turn = context.rotation(document->require("R"));
    rig.left_to_right = cv::Affine3d(turn, context.translation(*translation));
  }
  return rig;
}

std::filesystem::path save_as_new_file(const RectifiedRig& pair,
                                       const std::filesystem::path& folder) {
  const std::string text = to_text(pair.rig);
  for (int number = 0;; ++number) {
    std::filesystem::path path = folder / fmt::format("calibration_{:03}.yml", number);
    if (is_taken(path)) continue;
    NewFile(path, IfExists::refuse).write_whole(text);
    return path;
  }
}

}  // namespace stereoscope
