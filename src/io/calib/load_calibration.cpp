#include "io/calib/load_calibration.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "base/log.hpp"
#include "image/frame.hpp"
#include "io/calib/read_context.hpp"
#include "io/calib/ready_tables.hpp"
#include "io/calib/syntax.hpp"
#include "rig/geometry/given_rectification.hpp"
#include "rig/geometry/rectified_rig.hpp"
#include "rig/geometry/rectify.hpp"
#include "rig/geometry/sensor_window.hpp"
#include "rig/geometry/unit.hpp"
#include "rig/geometry/view_shape.hpp"

namespace stereoscope {
namespace {

double to_degrees(double radians) { return radians * 180 / std::numbers::pi; }

/// How many of the described cameras to use.
std::size_t eyes_to_use(std::size_t described, const std::vector<Size>& frames,
                        std::string_view files, CalibrationReport& report) {
  if (described < frames.size()) {
    throw Error(
        "{} describes one camera, which cannot rectify a pair. Give the other camera's file as "
        "well.",
        files);
  }
  if (frames.empty() && described < max_eyes) {
    report.warn(fmt::format("{} describes one camera, which cannot rectify a pair.", files));
  }
  if (!frames.empty() && described > frames.size())
    log::info("one source: taking it as the left camera");
  return frames.empty() ? described : frames.size();
}

void warn_of_odd_view(const ViewShape& shape, const CameraReport& camera, std::string_view files,
                      CalibrationReport& report) {
  const bool ready = camera.model.empty();
  const auto doubt = [&](std::string_view what, std::string_view remedy) {
    report.warn(fmt::format("{}: the {} camera's view {}. {}.", files, camera.name, what, remedy));
  };
  constexpr std::string_view by_mounting =
      "Unless the camera is mounted that way, check the calibration's rotations";
  if (shape.turn == ViewTurn::sideways)
    doubt("turns the picture on its side", ready ? "Check that x comes before y" : by_mounting);
  if (shape.turn == ViewTurn::upside_down) doubt("turns the picture upside down", by_mounting);
  if (shape.turn == ViewTurn::mirrored)
    doubt("mirrors the picture", "Unless the camera looks through a mirror, make the tables again");
  if (ready && shape.ghost_share > 0.02) {
    doubt(fmt::format("is {:.0f}% a mirrored ghost of the picture", 100 * shape.ghost_share),
          "Give the calibration itself to --calib, which leaves that black");
  }
  // No flat view holds much of a fisheye's frame.
  const bool wide = std::ranges::max(camera.field_of_view_deg) > 100;
  if (shape.seen_share < (wide ? 0.1 : 0.3)) {
    doubt(fmt::format("shows only {:.0f}% of its frame", 100 * shape.seen_share),
          report.computed ? "Try a larger --alpha, or calibrate again"
                          : "Check that the calibration is for frames of this size");
  }
}

void add_table(Calibration& calibration, RemapTable table, CameraReport camera,
               std::string_view files) {
  constexpr double least_share = 0.01;
  constexpr double low_share = 0.25;
  camera.valid_share = valid_share(table, camera.size);
  if (camera.valid_share < least_share) {
    throw Error(
        "{} gives the {} camera an empty view of {} frames. Check that it is for these frames, "
        "or calibrate again.",
        files, camera.name, to_string(camera.size));
  }
  if (camera.valid_share < low_share) {
    calibration.report.warn(
        fmt::format("{}: the {} camera fills only {:.0f}% of its rectified view.", files,
                    camera.name, 100 * camera.valid_share));
  }
  warn_of_odd_view(measure_view(table, camera.size), camera, files, calibration.report);
  calibration.tables.push_back(std::move(table));
  calibration.report.cameras.push_back(std::move(camera));
}

Documents documents_for(const CalibrationOptions& options, const SourceCalibration& own,
                        std::size_t max_bytes, Calibration& calibration) {
  const auto& paths = options.maps.empty() ? options.calib : options.maps;
  Documents documents = load_documents(paths, max_bytes);
  if (paths.empty() && own.stored) {
    for (const CalibrationFile& file : own.stored->files)
      documents.push_back(parse_document(file.name, file.content, max_bytes));
  } else if (paths.empty()) {
    documents.push_back(parse_document("the source's calibration", own.built_in, max_bytes));
  }
  for (const Document& document : documents) calibration.files.push_back(document.file);
  return documents;
}

/// The size of the frames that a table is for.
Size source_of(const ReadyTables& ready, std::size_t eye, const std::vector<Size>& frames,
               const SensorWindow& window, std::string_view files, CalibrationReport& report) {
  if (ready.source) return *ready.source;
  const RemapTable& table = ready.tables[eye];
  if (frames.empty() || frames[eye] == table.size || window.binning || window.crop ||
      !is_for_frame_size(table, frames[eye])) {
    return table.size;
  }
  if (eye == 0) {
    report.warn(fmt::format(
        "{} holds tables of {} that reach over frames of {}; assuming that they are for these. To "
        "say so, add an array source_size (width, height).",
        files, to_string(table.size), to_string(frames[eye])));
  }
  return frames[eye];
}

Calibration from_tables(const CalibrationOptions& options, const std::vector<Size>& frames,
                        const SourceCalibration& own) {
  Calibration calibration;
  const Documents documents = documents_for(options, own, max_table_file_bytes, calibration);
  const std::string files = file_names(documents);
  ReadyTables ready = read_tables(documents, calibration.report);
  for (const auto& [given, option] : {std::pair{options.alpha != 0, "--alpha"},
                                      {options.lens_model.has_value(), "--lens-model"},
                                      {options.cameras.has_value(), "--cameras"},
                                      {options.keys.has_value(), "--calib-keys"},
                                      {options.unit && ready.projections.empty(), "--unit"}}) {
    if (given) calibration.report.warn(fmt::format("{} has no effect on ready tables.", option));
  }
  const std::size_t eyes = eyes_to_use(ready.tables.size(), frames, files, calibration.report);
  for (std::size_t eye = 0; eye < eyes; ++eye) {
    const Size source = source_of(ready, eye, frames, options.window, files, calibration.report);
    const Size frame = frames.empty() ? source : frames[eye];
    const WindowFit fit(options.window, source, frame, files);
    add_table(calibration, fit.apply(std::move(ready.tables[eye])),
              {.name = std::string(eye_name(eye)), .size = frame}, files);
    if (ready.projections.empty()) continue;
    StereoGeometry& stated = calibration.stated_geometry;
    (eye == 0 ? stated.p1 : stated.p2) =
        std::to_array((fit.to_frame() * cv::Matx34d(ready.projections[eye].data())).val);
    if (eye == 1) stated.metres_per_unit = options.unit ? options.unit : ready.unit;
  }
  return calibration;
}

/// The size at which a camera was calibrated, as far as the file, the frames or the lens tell.
Size calibrated_size(const RigCamera& camera, const std::optional<Size>& frame,
                     const ReadContext& context) {
  const cv::Point2d centre(camera.lens.matrix(0, 2), camera.lens.matrix(1, 2));
  const auto side = [](double half) {
    return cvRound(std::clamp<double>(2 * half + 1, min_side, max_side / 2.0));
  };
  const Size likely{side(centre.x), side(centre.y)};
  if (!camera.size && !frame) {
    context.report.size_assumed = true;
    return likely;
  }
  const Size size = camera.size
                        ? *camera.size
                        : WindowFit::implied_size(window_for(context, camera, *frame), *frame);
  const auto far_off = [](int length, int likely_length) {
    return likely_length > 1.6 * length || length > 1.6 * likely_length;
  };
  if (far_off(size.width, likely.width) || far_off(size.height, likely.height)) {
    const SizeMisfit misfit{
        fmt::format(
            "{}: the {} camera's centre, ({:.0f}, {:.0f}), suits frames of about {}, not {}.",
            file_names(context.documents), camera.name, centre.x, centre.y, to_string(likely),
            to_string(size)),
        camera.size ? "It may be a placeholder." : "Check --binning, --crop and --split."};
    context.report.warn(misfit.cause + ' ' + misfit.remedy);
    if (!camera.size) context.report.likely_misfit = misfit;
  }
  return size;
}

bool is_along_view(const cv::Vec3d& shift) {
  return std::abs(shift[2]) > 4 * std::hypot(shift[0], shift[1]);
}

std::vector<Rectification> rectification_of(const StereoRig& rig, const std::vector<Size>& sizes,
                                            const ReadContext& context) {
  if (const auto given = given_rectification(rig, sizes.front(), context.report)) {
    if (context.options.alpha != 0)
      context.report.warn("--alpha is not used: the files give R and P.");
    return *given;
  }
  if (rig.cameras.size() == max_eyes && !rig.left_to_right) {
    throw Error(
        "{} does not say how the cameras stand to each other. Add the file with R and T, or with "
        "R1, R2, P1 and P2.",
        rig.files);
  }
  if (rig.left_to_right && cv::norm(rig.left_to_right->translation()) == 0) {
    throw Error("{}: the translation is zero, so both cameras are at one place. Calibrate again.",
                rig.files);
  }
  context.report.computed = true;
  if (rig.left_to_right && is_along_view(rig.left_to_right->translation())) {
    context.report.warn(
        fmt::format("{} puts one camera behind the other, so no turn can align their rows; "
                    "assuming that undistorting each will do. Calibrate again to rectify.",
                    rig.files));
    std::vector<Rectification> unturned;
    for (const RigCamera& camera : rig.cameras)
      unturned.push_back({cv::Matx33d::eye(), camera.lens.matrix * cv::Matx34d::eye()});
    return unturned;
  }
  std::vector<Rectification> computed = compute_rectification(rig, sizes, context.options.alpha);
  for (Rectification& rectification : computed) {
    if (!(rectification.projection(0, 0) > 0)) {
      throw Error(
          {.option = "alpha"},
          "{}: rectifying these cameras gives a focal length of {:.0f}. Try another --alpha, or "
          "calibrate again.",
          rig.files, rectification.projection(0, 0));
    }
    rectification.size = sizes.front();
  }
  return computed;
}

void describe_pair(const StereoRig& rig, const std::vector<Rectification>& pair,
                   CalibrationReport& report) {
  const cv::Vec2d offset = baseline_in(pair[0].projection, pair[1].projection);
  report.baseline =
      rig.left_to_right ? cv::norm(rig.left_to_right->translation()) : cv::norm(offset);
  report.vertical = std::abs(offset[1]) > std::abs(offset[0]);
  if (report.baseline == 0) {
    report.warn(
        fmt::format("{}: the projection matrices hold no baseline, so this may not be a stereo "
                    "calibration. Calibrate the cameras as a pair.",
                    rig.files));
  } else if (!report.vertical && offset[0] < 0) {
    report.warn(fmt::format(
        "{} puts the right camera to the left of the left one; the eyes may be swapped.",
        rig.files));
  }
  constexpr double widest_usual_deg = 30;
  const double cosine = (pair[1].rotation.t() * pair[0].rotation)(2, 2);
  const double apart = to_degrees(std::acos(std::clamp(cosine, -1.0, 1.0)));
  if (apart > widest_usual_deg) {
    report.warn(fmt::format(
        "{}: the cameras look {:.0f} degrees apart; assuming a view midway between them.",
        rig.files, apart));
  }
}

/// The user's word, or else the format's, unless that makes the rig absurd.
std::optional<double> unit_of(const StereoRig& rig, const ReadContext& context) {
  const std::optional<double>& asked = context.options.unit;
  const double metres = context.report.baseline.value_or(0) * rig.unit.value_or(0);
  const bool credible = metres >= 0.001 && metres <= 5;
  if (!credible) return asked;
  if (asked && std::abs(*asked / *rig.unit - 1) > 1e-6) {
    context.report.warn(fmt::format("{} has its baseline in {}; using --unit {} all the same.",
                                    rig.files, unit_name(*rig.unit), unit_name(*asked)));
  }
  return asked ? asked : rig.unit;
}

std::array<double, 2> field_of_view(const cv::Matx34d& projection, Size view) {
  const auto span = [&](int axis, int length) {
    const double centre = projection(axis, 2) + 0.5;
    const double focal = projection(axis, axis);
    return to_degrees(std::atan(centre / focal) + std::atan((length - centre) / focal));
  };
  return {span(0, view.width), span(1, view.height)};
}

/// Frames of a file's rectified size, and not of its cameras', went through its rectification.
void notice_rectified_frames(StereoRig& rig, const ReadContext& context) {
  const SensorWindow& window = context.options.window;
  const auto fits = [&](const RigCamera& camera) {
    return camera.rectification && camera.rectification->size == context.frame &&
           camera.size != context.frame;
  };
  if (!context.frame || window.crop || window.binning || !std::ranges::all_of(rig.cameras, fits))
    return;
  const Size frame = *context.frame;
  if (const std::optional<Size> own = rig.cameras.front().size;
      own && Size{own->width, frame.height}.area() == Size{frame.width, own->height}.area()) {
    throw SizeMisfitError(
        {fmt::format("these frames have the rectified size of {}, {}, which is also its cameras' "
                     "size scaled.",
                     rig.files, to_string(frame)),
         fmt::format(
             "If they are already rectified, leave out --calib; if not, give --binning {:g}.",
             static_cast<double>(own->width) / frame.width)});
  }
  for (RigCamera& camera : rig.cameras)
    camera = ideal_camera(camera.name, camera.rectification->projection, context.frame);
  rig.left_to_right.reset();
  log::info("these frames have the rectified size of {}, so they are taken as already rectified",
            rig.files);
}

Calibration from_rig(const CalibrationOptions& options, const std::vector<Size>& frames,
                     const SourceCalibration& own) {
  Calibration calibration;
  const Documents documents = documents_for(options, own, max_calibration_bytes, calibration);
  const auto frame_of = [&](std::size_t eye) {
    return frames.empty() ? std::nullopt : std::optional(frames[std::min(eye, frames.size() - 1)]);
  };
  CalibrationReport& report = calibration.report;
  const ReadContext context{documents, options, frame_of(0), report};
  StereoRig rig = read_rig(context);
  notice_rectified_frames(rig, context);
  const std::size_t eyes = eyes_to_use(rig.cameras.size(), frames, rig.files, report);
  std::vector<Size> sizes;
  for (const RigCamera& camera : rig.cameras)
    sizes.push_back(calibrated_size(camera, frame_of(sizes.size()), context));
  const std::vector<Rectification> rectifications = rectification_of(rig, sizes, context);
  if (rig.cameras.size() == max_eyes) describe_pair(rig, rectifications, report);
  rig.unit = report.unit = unit_of(rig, context);

  std::vector<SensorWindow> windows;
  for (std::size_t eye = 0; eye < eyes; ++eye) {
    windows.push_back(frames.empty() ? options.window
                                     : window_for(context, rig.cameras[eye], frames[eye]));
  }
  const auto rectified = std::make_shared<RectifiedRig>(RectifiedRig{rig});
  rectified->one_view = windows.front().crop != windows.back().crop ||
                        windows.front().binning != windows.back().binning;
  calibration.rig = rectified;
  report.already_rectified = true;
  for (std::size_t eye = 0; eye < eyes; ++eye) {
    const Rectification& rectification = rectifications[eye];
    const Size frame = frame_of(eye).value_or(sizes[eye]);
    RigCamera& camera = rectified->rig.cameras[eye];
    camera.size = sizes[eye];
    camera.rectification = rectification;
    if (!changes_nothing(camera.lens, rectification)) report.already_rectified = false;
    rectified->fits.emplace_back(windows[eye], sizes[eye], frame, rig.files);
    add_table(calibration, rectified->table(eye),
              {camera.name, std::string(name_of(camera.lens.model)), camera.lens.distortion.size(),
               frame, field_of_view(rectified->projection(eye), rectified->view_size(eye)), 0,
               camera.lens.matrix(0, 0)},
              rig.files);
  }
  return calibration;
}

}  // namespace

void CalibrationReport::warn(std::string warning) {
  log::write(log::Level::warning, warning);
  warnings.push_back(std::move(warning));
}

Calibration load_calibration(const CalibrationOptions& options, const std::vector<Size>& frames,
                             const SourceCalibration& own) {
  const ErrorScope errors(ErrorKind::calibration);
  try {
    const bool ready =
        !options.maps.empty() || (options.calib.empty() && own.stored && own.stored->maps);
    return ready ? from_tables(options, frames, own) : from_rig(options, frames, own);
  } catch (const cv::Exception& failure) {
    throw Error("OpenCV cannot rectify with this calibration ({}). Check its numbers.",
                failure.err);
  }
}

}  // namespace stereoscope
