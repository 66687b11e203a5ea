#include "capture/calibrating.hpp"

#include <algorithm>
#include <list>

#include "base/log.hpp"
#include "base/optional_parts.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "capture/options/options.hpp"
#include "image/orientation.hpp"
#include "io/calib/write_rig.hpp"
#include "io/frames/picture_writer.hpp"
#include "os/new_file.hpp"
#include "rig/calibrate/verdict_output.hpp"
#include "sink/input_guard.hpp"
#include "source/source_info.hpp"

namespace stereoscope {
namespace {

std::vector<FitModel> models_to_try(const Options& options) {
  const auto& [format, model, report] = options.calibrate;
  std::vector<FitModel> models = models_of(format);
  if (model && std::ranges::count(models, *model) == 0) {
    throw UsageError({.option = "model"}, "--format {} cannot hold the model {}. Give --format {}",
                     name_of(format), name_of(*model),
                     format == RigFormat::kalibr ? "opencv" : "kalibr");
  }
  if (model) models = {*model};
  // Five terms can do all that four can.
  if (!model && format != RigFormat::kalibr) std::erase(models, FitModel::pinhole4);
  if (const std::optional<LensModel> family = options.calibration.lens_model) {
    std::erase_if(models,
                  [&](FitModel each) { return !name_of(each).starts_with(name_of(*family)); });
    if (models.empty())
      throw UsageError({.option = "model"}, "--model and --lens-model disagree. Give one of them");
  }
  return models;
}

/// ROS has a file for each camera: beside the name that was given, or in it if that is a folder's.
std::vector<std::filesystem::path> rig_files(const Options& options, std::size_t eyes) {
  const std::filesystem::path& given = options.output;
  if (options.calibrate.format != RigFormat::ros) return {given};
  const bool named = has_extension(given, ".yaml .yml");
  if (eyes < max_eyes) return {named ? given : given / "camera.yaml"};
  if (!named) return {given / "left.yaml", given / "right.yaml"};
  return transformed(std::array{"_left", "_right"}, [&](const char* side) {
    return given.parent_path() / (given.stem().string() + side + given.extension().string());
  });
}

bool needs_new_folder(const Options& options, const std::filesystem::path& file) {
  return options.calibrate.format == RigFormat::ros &&
         !has_extension(options.output, ".yaml .yml") && !is_taken(file.parent_path());
}

std::vector<std::string> file_comments(const FitResult& result, const Options& options) {
  const ModelScore& score = result.models.front();
  std::vector<std::string> comments{fmt::format(
      "From stereoscope calibrate. Verdict: {}, with a {} error of {:.3f} px on views left out.",
      name_of(result.verdict), score.row_error ? "row" : "reprojection",
      score.row_error.value_or(score.reprojection_error))};
  for (const char* key : {"flip", "rotate"}) {
    if (const std::string value = get_option(options, key); !value.empty())
      comments.push_back(fmt::format("It is for frames after --{} {}.", key, value));
  }
  return comments;
}

void save_report(const FitResult& result, const Options& options, bool own_report) {
  const std::filesystem::path& path = options.calibrate.report;
  if (path.empty()) return;
  if (result.eyes.empty()) return log::warn("there is no fit to draw in {}", path.string());
  const cv::Mat4b picture = draw_verdict(result);
  NewFile(path, if_exists(options.overwrite || own_report))
      .write_whole(encode_png({{{picture.cols, picture.rows}}, picture.data}, {}));
}

}  // namespace

FitRequest fit_request(const Options& options, const SourceInfo& source) {
  if (const std::string missing = why_missing(OptionalPart::ceres); !missing.empty())
    throw Error("{}.", missing);
  FitRequest request{parse_board(options.board), {}, models_to_try(options)};
  for (const EyeInfo& eye : source.eyes)
    request.frames.push_back(
        upright_size(options.orientation.at(request.frames.size()), eye.format.size));
  return request;
}

void check_fit_outputs(const Options& options, std::size_t eyes) {
  std::vector<std::filesystem::path> files = rig_files(options, eyes);
  if (needs_new_folder(options, files.front())) files = {files.front().parent_path()};
  if (!options.calibrate.report.empty()) files.push_back(options.calibrate.report);
  refuse_if_input(options, files);
  for (const std::filesystem::path& file : files)
    check_new_file(file, if_exists(options.overwrite));
}

std::vector<std::filesystem::path> save_fit(const FitResult& result, const Options& options,
                                            bool own_report) {
  const ErrorScope errors(ErrorKind::output);
  // First, so that a failure here does not hide a calibration that was written.
  save_report(result, options, own_report);
  std::vector<std::filesystem::path> paths;
  if (result.rig) {
    paths = rig_files(options, result.rig->cameras.size());
    const std::vector<std::string> texts =
        rig_as_files(*result.rig, options.calibrate.format, file_comments(result, options));
    if (needs_new_folder(options, paths.front()))
      std::filesystem::create_directory(paths.front().parent_path());
    // A new left camera beside an old right one would look like a calibration.
    std::list<NewFile> files;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      files.emplace_back(paths[i], if_exists(options.overwrite))
          .append(std::array<std::string_view, 1>{texts.at(i)});
    }
    for (NewFile& file : files) file.publish();
  }
  return paths;
}

}  // namespace stereoscope
