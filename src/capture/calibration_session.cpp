#include "capture/calibration_session.hpp"

#include <list>
#include <opencv2/imgcodecs.hpp>

#include "base/cv_size.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "capture/calibrating.hpp"
#include "os/new_file.hpp"
#include "rig/calibrate/board_search.hpp"
#include "source/frame_source.hpp"

namespace stereoscope {
namespace {

/// Beside the output, and never one that is there already: rig_views, rig_views_2 and so on.
std::filesystem::path new_views_folder(const std::filesystem::path& output) {
  std::filesystem::path base = output.has_filename() ? output : output.parent_path();
  if (is_taken(base) && file_replaced_by(base).empty()) base = "calibration";  // As /dev/stdout.
  const std::string name = base.replace_extension().string() + "_views";
  std::filesystem::path folder = name;
  for (int number = 2; is_taken(folder); ++number) folder = fmt::format("{}_{}", name, number);
  return folder;
}

/// With the same levels, in a form that a PNG shows as bright as it was.
cv::Mat full_scale(const cv::Mat& picture, int bits) {
  cv::Mat scaled;
  picture.convertTo(scaled, bits == 8 ? CV_8U : CV_16U, bits == 8 ? 1 : 1 << (16 - bits));
  return scaled;
}

}  // namespace

Duration session_time(const FramePair& pair, FrameSource& source) {
  if (source.cameras() != nullptr) return pair.arrival.time_since_epoch();
  // The demo's board rests as long at any --fps.
  return std::chrono::duration_cast<Duration>(
      std::chrono::duration<double>(static_cast<double>(pair.index) / usual_fps));
}

CalibrationSession::CalibrationSession(Options options, FitRequest request)
    : options_(std::move(options)), request_(std::move(request)), guide_(request_) {
  check_findable(request_.board);
  follow_guide();
}

void CalibrationSession::look(const health::PairCopy& pair, Duration time) {
  if (state_.done) return;
  state_.seen = {};
  pictures_.clear();
  BoardView seen;
  for (std::size_t eye = 0; eye < request_.frames.size(); ++eye) {
    const RawView frame = pair.view(eye);
    pictures_.push_back(
        full_scale(board_picture(frame, options_.orientation.at(eye)), frame.format.bits));
    if (pictures_.back().size() != to_cv(request_.frames[eye])) {
      state_.instruction = {
          fmt::format("Set the frames back to {}", to_string(request_.frames[eye]))};
      return;
    }
    seen.eyes.at(eye) = find_board(request_.board, pictures_.back());
  }
  state_.seen = seen;
  if (guide_.watch(seen, time)) take();
  follow_guide();
  if (state_.views == 0 && !seen.eyes[0] && !seen.eyes[1]) look_for_other_board(time);
}

void CalibrationSession::look_for_other_board(Duration time) {
  if (!other_sought_ || std::chrono::abs(time - *other_sought_) > std::chrono::seconds(2)) {
    other_sought_ = time;
    others_ = {others_[1], find_other_board(request_.board, pictures_.front())};
  }
  if (others_[0] && others_[0] == others_[1]) {
    state_.instruction = {fmt::format("If the whole board is in view, start again with --board {}",
                                      to_string(*others_[0]))};
  }
}

std::filesystem::path CalibrationSession::view_file(std::size_t view, std::size_t eye) const {
  const std::string name = fmt::format("view_{:03}.png", view);
  return request_.frames.size() == max_eyes ? folder_ / eye_name(eye) / name : folder_ / name;
}

void CalibrationSession::take() {
  BoardView view = state_.seen;
  if (!view.eyes[0] && !view.eyes[1]) throw Error("no board is in view, so no view was taken.");
  view.index = guide_.views().size();
  if (folder_.empty()) {
    folder_ = new_views_folder(options_.output);
    log::info("saving the views in {}", folder_.string());
  }
  std::list<NewFile> files;
  for (std::size_t eye = 0; eye < pictures_.size(); ++eye) {
    const std::filesystem::path file = view_file(view.index, eye);
    std::filesystem::create_directories(file.parent_path());
    std::vector<std::uint8_t> png;
    cv::imencode(".png", pictures_[eye], png);
    files.emplace_back(file, IfExists::replace)
        .append(
            std::array{std::string_view(reinterpret_cast<const char*>(png.data()), png.size())});
  }
  for (NewFile& file : files) file.publish();
  guide_.take(view);
  follow_guide();
  log::info("took view {}", state_.views);
}

void CalibrationSession::undo() {
  if (guide_.views().empty()) throw Error("there is no view to undo.");
  if (saved_.result && state_.views <= saved_.views) {
    log::warn("{} rests on the view that is removed. Fit again to replace it.",
              saved_.files.front().string());
  }
  guide_.undo();
  state_.done = false;
  follow_guide();
  for (std::size_t eye = 0; eye < request_.frames.size(); ++eye)
    std::filesystem::remove(view_file(state_.views, eye));
  log::info("removed view {}", state_.views + 1);
}

void CalibrationSession::follow_guide() {
  for (std::size_t eye = 0; eye < max_eyes; ++eye) state_.coverage.at(eye) = guide_.coverage(eye);
  state_.instruction = guide_.instruction();
  state_.views = guide_.views().size();
  state_.progress = guide_.progress();
}

bool CalibrationSession::is_ready() const {
  return !state_.done && state_.progress >= 1 && state_.views >= next_fit_;
}

void CalibrationSession::fit(const FitProgress& progress, const std::stop_token& stop) {
  constexpr std::size_t views_between_fits = 5;
  next_fit_ = state_.views + views_between_fits;
  const auto result =
      std::make_shared<FitResult>(calibrate(request_, guide_.views(), progress, stop));
  state_.files = save_fit(*result, options_, reported_);
  state_.result = result;
  state_.done = result->rig.has_value();
  log::info("the calibration from {} views is {}", state_.views, name_of(result->verdict));
  if (state_.done) saved_ = state_;
  // A later fit replaces this one's files.
  reported_ = reported_ || !result->eyes.empty();
  options_.overwrite = options_.overwrite || state_.done;
}

}  // namespace stereoscope
