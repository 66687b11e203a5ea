#include "compute/pipeline/depth_stage.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/maths/reprojection.hpp"
#include "os/thread.hpp"

namespace stereoscope {
namespace {

/// Whether a picture has black from beyond its frame.
bool has_borders(const StereoGeometry& geometry, Size picture) {
  return geometry.rectified && std::ranges::any_of(geometry.valid, [&](const Rectangle& valid) {
           return valid.size != picture;
         });
}

}  // namespace

void check_depth(DepthOutput output, const StereoGeometry& geometry,
                 const std::vector<Size>& pictures) {
  if (pictures.size() < max_eyes) {
    throw UsageError({.option = "sources"},
                     "depth needs two eyes. Give a second source or --split.");
  }
  if (pictures[0] != pictures[1]) {
    throw Error({ErrorKind::input, "calib"},
                "depth needs two pictures of one size, and these are {} and {}. Give a --calib "
                "that rectifies both to one size.",
                to_string(pictures[0]), to_string(pictures[1]));
  }
  if (geometry.p2 && !geometry.q) {
    throw Error({ErrorKind::calibration, "calib"},
                "the calibration does not line the pictures up along rows or columns, so they "
                "cannot be matched. Calibrate the cameras as a pair.");
  }
  if (output <= DepthOutput::disparity) return;
  if (!geometry.q) {
    throw UsageError({.option = "calib"},
                     "depth and clouds need the focal length and the baseline, and {}. Give a "
                     "stereo calibration with --calib, or ask for disparity alone.",
                     geometry.rectified ? "the calibration lacks them" : "there is no calibration");
  }
  if (!geometry.metres_per_unit) {
    throw UsageError({.option = "unit"},
                     "the calibration does not say the unit of its baseline, which is {:.4g} long. "
                     "Give --unit m, cm or mm, or a board's square as --unit 25mm.",
                     1 / std::abs((*geometry.q)[14]));
  }
}

DepthStage::DepthStage(StereoPipeline& pipeline, const StereoGeometry& geometry,
                       const DepthRequest& request)
    : pipeline_(pipeline),
      geometry_(geometry),
      request_(request),
      engine_(pipeline.mode().engine),
      format_(picture_format()),
      device_(pipeline.depth_device()),
      search_(geometry, request.matching.disparities) {
  check_depth(request.output, geometry, pipeline.output_sizes());
  const auto length = [&](std::size_t pixel_bytes, DepthOutput part) {
    constexpr std::size_t alignment = 256;
    return request.output < part ? 0 : round_up(pixel_bytes * format_.size.area(), alignment);
  };
  offsets_.confidence = length(sizeof(float), DepthOutput::disparity);
  offsets_.metres = offsets_.confidence + length(1, DepthOutput::disparity);
  offsets_.points = offsets_.metres + length(sizeof(float), DepthOutput::metres);
  offsets_.end = offsets_.points + length(sizeof(ScenePoint), DepthOutput::points);
  pictures_on_host_ = device_.allocate_on_host(max_eyes * format_.bytes());
  if (!device_.uses_host_memory() && pipeline.destination() != Destination::device)
    before_download_ = device_.allocate(offsets_.end);
}

DepthStage::~DepthStage() {
  log::try_quietly([&] { device_.queue().finish(); });
}

ImageFormat DepthStage::picture_format() const {
  return {pipeline_.output_size(0), pipeline_.depth()};
}

bool DepthStage::fits(const StereoGeometry& geometry) const {
  return geometry == geometry_ && pipeline_.mode().engine == engine_ &&
         pipeline_.depth() == format_.depth &&
         pipeline_.output_sizes() == std::vector(max_eyes, format_.size);
}

std::shared_ptr<const DepthMaps> DepthStage::run(Look look) {
  const StereoPipeline::Rows rows = pipeline_.rows();
  device_.wait_for_eyes();
  look_at(rows, look);
  follow_search();
  const std::shared_ptr<Result> result = free_result();
  pipeline_.spans().measure(Stage::match, Lane::left, device_.queue(), [&] {
    compute(rows, (before_download_ ? before_download_ : result->memory).get());
  });
  if (before_download_) {
    device_.download(result->memory.get(), before_download_.get(), offsets_.end);
    device_.queue().finish();
  }
  result->maps.least_disparity = setup_.range.least;
  result->maps.disparities = setup_.range.count;
  ++result->leases;
  return {&result->maps, [result](const DepthMaps* /*maps*/) { --result->leases; }};
}

void DepthStage::look_at(const StereoPipeline::Rows& rows, Look look) {
  const bool now = look == Look::now;
  if (looking_.valid() && (now || looking_.wait_for(Duration()) == std::future_status::ready))
    std::tie(search_, next_look_) = looking_.get();
  if (!search_.wants_to_look() || looking_.valid() || (!now && Clock::now() < next_look_)) return;

  const TimePoint start = Clock::now();
  const auto copy_of = [&](std::size_t eye) {
    std::uint8_t* copy = pictures_on_host_.get() + eye * format_.bytes();
    device_.download(copy, rows.at(eye), format_.bytes());
    return ImageView{format_, copy};
  };
  auto work = [search = search_, left = copy_of(0), right = copy_of(1), start]() mutable {
    search.look_at(left, right);
    // So that looking takes a tenth of the time at the most.
    return std::pair(search, start + 10 * (Clock::now() - start));
  };
  device_.queue().finish();
  // Looking takes far longer than a GPU's match, so live pairs wait only for the first range.
  if (now || !search_.has_seen_scene()) {
    std::tie(search_, next_look_) = work();
  } else {
    looking_ = start_task(std::move(work));
  }
}

void DepthStage::follow_search() {
  if (matcher_ && setup_.range == search_.range() && setup_.vertical == search_.axis().vertical)
    return;
  // The old one goes first, so that there is never memory for two.
  device_.queue().finish();
  matcher_.reset();
  setup_ = {.format = format_,
            .range = search_.range(),
            .vertical = search_.axis().vertical,
            .fill = request_.matching.fill,
            .warped = has_borders(geometry_, format_.size),
            .reversed = search_.axis().direction < 0};
  matcher_ = device_.make_matcher(setup_);
  log::debug("searching {} disparities from {}, in {} MB", setup_.range.count, setup_.range.least,
             matcher_->memory_bytes() / 1'000'000);
}

std::shared_ptr<DepthStage::Result> DepthStage::free_result() {
  for (const std::shared_ptr<Result>& result : results_) {
    if (result->leases == 0) return result;
  }
  const auto result = std::make_shared<Result>();
  result->memory =
      before_download_ ? device_.allocate_on_host(offsets_.end) : device_.allocate(offsets_.end);
  const auto floats_at = [&](std::size_t offset) {
    return offset < offsets_.end ? reinterpret_cast<const float*>(result->memory.get() + offset)
                                 : nullptr;
  };
  result->maps = {floats_at(0), result->memory.get() + offsets_.confidence,
                  floats_at(offsets_.metres), floats_at(offsets_.points)};
  return results_.emplace_back(result);
}

void DepthStage::compute(const StereoPipeline::Rows& rows, std::uint8_t* memory) {
  auto* disparity = reinterpret_cast<float*>(memory);
  matcher_->match({rows[0], rows[1], disparity, memory + offsets_.confidence});
  if (request_.output < DepthOutput::metres || !geometry_.q || !geometry_.metres_per_unit) return;
  device_.reproject({{*geometry_.q, *geometry_.metres_per_unit},
                     format_.size,
                     disparity,
                     reinterpret_cast<float*>(memory + offsets_.metres),
                     request_.output == DepthOutput::points
                         ? reinterpret_cast<ScenePoint*>(memory + offsets_.points)
                         : nullptr});
}

}  // namespace stereoscope
