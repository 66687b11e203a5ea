#include "apps/viewer/depth_display.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/cuda/cuda_texture_feed.hpp"

namespace stereoscope {
namespace {

/// A scale that followed every pair would flicker.
DisparitySpread steadied(const std::optional<DisparitySpread>& before, DisparitySpread now,
                         const WorkerResult& result, bool has_q) {
  const DisparityAxis& axis = result.axis;
  const auto at_least = [&](double& disparity, double bound) {
    if (axis.direction * (disparity - bound) < 0) disparity = bound;
  };
  if (has_q) at_least(now.far, axis.at_infinity);
  at_least(now.near, now.far + 2 * axis.direction);
  // The cloud turns about this, so it must not lie at infinity.
  at_least(now.middle, now.far + 0.1 * (now.near - now.far));
  if (!before) return now;
  const double moved = std::max(std::abs(now.far - before->far), std::abs(now.near - before->near));
  return moved < 0.2 * std::abs(before->near - before->far) ? *before : now;
}

/// For the cloud of a pair with no calibration: the far end is three times as far as the near.
QMatrix made_up_q(Size size, const DisparitySpread& spread) {
  const double width = size.width;
  const double slope = 1 / (spread.near - spread.far);
  return {1, 0, 0, -width / 2, 0, 1, 0,     -size.height / 2.0,
          0, 0, 0, width,      0, 0, slope, 0.5 - slope * spread.far};
}

/// Where depth goes, and whether the left eye's rectified picture is what lies under it.
std::pair<Pane, bool> place_depth(const Scene& scene, Size size, bool rectified_on_show) {
  const Layout layout = scene.presentation.layout;
  const std::vector<Pane> panes = arrange(scene, {size, size});
  // Where the sides take turns, the overlay is the first's.
  const auto left = std::ranges::find(panes, 0U, &Pane::eye);
  const Pane& pane = left == panes.end() || takes_turns(layout) ? panes.front() : *left;
  const bool alternates = layout == Layout::wiggle || layout == Layout::quad_buffer;
  return {pane, rectified_on_show && pane.eye == 0 && !alternates};
}

std::string describe_pixel(const StereoGeometry& geometry, const MatchedPixel& pixel) {
  if (std::isinf(pixel.disparity)) return "no match";
  std::string disparity =
      pixel.uncertainty > 0
          ? fmt::format("disparity {:.2f} ± {:.2f} px", pixel.disparity, pixel.uncertainty)
          : fmt::format("disparity {:.2f} px, filled in", pixel.disparity);
  if (!geometry.q) return disparity;
  const std::optional<Length> distance = distance_to(*geometry.q, pixel);
  return fmt::format("distance {}\n{}",
                     distance ? to_string(*distance, geometry.metres_per_unit) : "too far to tell",
                     disparity);
}

std::string describe_length(const StereoGeometry& geometry, const MatchedPixel& from,
                            const MatchedPixel& to) {
  if (!geometry.q) return "a length needs a calibration";
  const std::optional<Length> length = length_between(*geometry.q, from, to);
  if (!length) return "an end has no depth";
  const bool filled = from.uncertainty == 0 || to.uncertainty == 0;
  return to_string(*length, geometry.metres_per_unit) + (filled ? ", filled in" : "");
}

/// From far to near.
std::vector<std::string> describe_scale(const StereoGeometry& geometry, DisparitySpread spread) {
  std::vector<std::string> ticks;
  for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    const double disparity = std::lerp(spread.far, spread.near, share);
    if (!geometry.q) {
      ticks.push_back(fmt::format("{:.1f} px", disparity));
    } else if (const auto point = position_of(*geometry.q, {.disparity = disparity});
               point && DisparityAxis(geometry).parallax(disparity) > 0.01) {
      ticks.push_back(to_string(Length{(*point)[2]}, geometry.metres_per_unit));
    } else {
      ticks.emplace_back("infinity");
    }
  }
  return ticks;
}

std::string describe_view(DepthView view, const DepthLabels& labels, bool calibrated) {
  if (view == DepthView::cloud) {
    return calibrated ? fmt::format("Most points: {} to {}. Drag to turn", labels.scale.back(),
                                    labels.scale.front())
                      : "Drag to turn";
  }
  return fmt::format("{}: no match{}", view == DepthView::map ? "Black" : "No tint",
                     calibrated ? ". Click two points in this picture for a length" : "");
}

}  // namespace

bool DepthDisplay::update(const ViewSettings& settings) {
  if (!settings.overlay || !settings.disparity) {
    if (recipe_) use(nullptr);
    failure_.clear();
    return false;
  }
  const std::string failure_before = failure_;
  const bool had_result = result_.has_value();
  bool news = false;
  try {
    follow_capture();
    news = take_result();
    offer_pair();
    news = take_readings(news) || news;
  } catch (const Error& failure) {
    fail(failure.what());
  }
  return news || failure_ != failure_before || had_result != result_.has_value();
}

void DepthDisplay::await(const ViewSettings& settings) {
  // The worker may have a pipeline to make or a pair to finish, and then has this pair to match.
  for (int turn = 0; turn < 2; ++turn) {
    update(settings);
    if (recipe_ && worker_) worker_->wait_until_idle();
  }
  update(settings);
}

void DepthDisplay::release_frames() {
  if (worker_) worker_->release_frames();
}

void DepthDisplay::follow_capture() {
  StereoPipeline& pipeline = capture_.pipeline();
  const Options& options = capture_.input().options();
  WorkerRecipe recipe{.setup = pipeline.rectified_setup(),
                      .mode = worker_mode_for(pipeline, options.mode.engine),
                      .matching = options.matching};
  if (recipe_ && shape_changes_ == capture_.shape_changes() && makes_same_pairs(*recipe_, recipe))
    return;
  use(nullptr);
  shape_changes_ = capture_.shape_changes();
  if (!worker_) worker_.emplace(wake_);
  recipe.geometry = capture_.depth_geometry();
  use(std::make_shared<WorkerRecipe>(std::move(recipe)));
  failure_.clear();
}

void DepthDisplay::use(std::shared_ptr<const WorkerRecipe> recipe) {
  recipe_ = std::move(recipe);
  if (worker_) worker_->set_recipe(recipe_);
  forget_result();
  offered_.reset();
  spread_.reset();
  clicked_.clear();
}

void DepthDisplay::forget_result() {
  feed_.reset();
  result_.reset();
  painted_.reset();
  pressed_at_.reset();
  labels_ = {};
}

void DepthDisplay::fail(const std::string& why) {
  forget_result();
  if (std::exchange(failure_, why) != why) log::write(log::Level::warning, why);
}

void DepthDisplay::offer_pair() {
  const StereoPipeline& pipeline = capture_.pipeline();
  const std::optional<FramePair>& pair = pipeline.current_pair();
  if (!pair) return;
  const Offer offer{pair->index, pair->arrival, capture_.source().at_rest(),
                    pipeline.grader().settings()};
  // A pair that stays on show must not be left with the range of another.
  const auto look = offer.at_rest ? DepthStage::Look::now : DepthStage::Look::when_due;
  if (offer != offered_ && worker_.value().offer(*pair, offer.colour, look)) offered_ = offer;
}

bool DepthDisplay::take_result() {
  std::optional<WorkerResult> news = worker_.value().poll();
  if (!news) return false;
  if (!news->maps) {
    // Each pair's message may differ in its figures.
    if (failure_.empty()) fail(news->warning);
    return false;
  }
  const EyeOutput& picture = news->pictures->eyes[0];
  const std::array<const std::uint8_t*, 2> rows{
      reinterpret_cast<const std::uint8_t*>(news->maps->disparity), picture.pixels};
  if (!feed_) {
    const bool share = capture_.input().options().mode.interop != Interop::host;
    feed_ = recipe_->mode.engine == EngineKind::cuda
                ? make_cuda_texture_feed(picture.format, rows.size(), share)
                : std::make_unique<TextureFeed>(picture.format, rows.size());
  }
  feed_->fill(rows);
  if (news->spread || !spread_) {
    spread_ = steadied(spread_, news->spread.value_or(DisparitySpread{}), *news,
                       recipe_->geometry.q.has_value());
  }
  result_ = std::move(news);
  failure_.clear();
  // Now, so that the next pair need not wait for it.
  if (std::optional<DepthScene> scene = std::exchange(painted_, std::nullopt)) {
    scene->spread = spread_.value();
    paint(*scene);
  }
  return true;
}

void DepthDisplay::paint(const DepthScene& scene) {
  if (painted_ == scene) return;
  if (!painter_) painter_.emplace();
  painter_->paint(scene, feed_->textures()[0], feed_->textures()[1]);
  painted_ = scene;
}

bool DepthDisplay::handle(const PointerEvent& event, bool on_picture) {
  using enum PointerEvent::Kind;
  const Point at = event.position;
  const Point before = std::exchange(last_position_, at);
  pointer_ = on_picture && event.kind != leave ? std::optional(at) : std::nullopt;
  if (!painted_) return false;
  const bool cloud = painted_->view == DepthView::cloud;
  const bool inside = pointer_ && is_inside(at, painted_->pane.cell);
  if (pressed_at_ && cloud) {
    const double radians = std::numbers::pi / painted_->pane.cell.size.height;
    orbit_.yaw -= radians * (at.x - before.x);
    orbit_.pitch = std::clamp(orbit_.pitch + radians * (at.y - before.y), -std::numbers::pi / 2,
                              std::numbers::pi / 2);
  }
  constexpr double least_drag = 4;
  if (pressed_at_ && !cloud &&
      std::hypot(at.x - pressed_at_->x, at.y - pressed_at_->y) >= least_drag)
    pressed_at_.reset();
  if (event.kind == release && std::exchange(pressed_at_, std::nullopt) && !cloud) click(at);
  if (event.kind == press && inside) pressed_at_ = at;
  if (event.kind == scroll && inside && cloud)
    orbit_.distance = std::clamp(orbit_.distance * std::exp2(-event.notches / 4), 0.1, 10.0);
  return cloud && inside && (event.kind == press || event.kind == scroll);
}

void DepthDisplay::click(Point on_canvas) {
  const std::optional<Point> pixel = pixel_at(on_canvas);
  if (!pixel || clicked_.size() == 2) return clicked_.clear();
  clicked_.push_back(*pixel);
}

std::optional<Point> DepthDisplay::pixel_at(Point on_canvas) const {
  if (!painted_ || painted_->view == DepthView::cloud) return std::nullopt;
  const Pane& pane = painted_->pane;
  const Point at = pane.to_picture({on_canvas.x + 0.5, on_canvas.y + 0.5});
  if (!is_inside(on_canvas, pane.cell) || !is_inside(at, {0, 0, pane.picture})) return std::nullopt;
  return Point{std::floor(at.x), std::floor(at.y)};
}

MatchedPixel DepthDisplay::read(Point pixel) const {
  const WorkerResult& result = result_.value();
  const auto index =
      static_cast<std::size_t>(pixel.y * result.pictures->eyes[0].format.size.width + pixel.x);
  float disparity = 0;
  std::uint8_t confidence = 0;
  feed_->read(&disparity, result.maps->disparity + index, sizeof disparity);
  feed_->read(&confidence, result.maps->confidence + index, sizeof confidence);
  return {pixel, disparity, confidence > 0 ? disparity_uncertainty(confidence) : 0};
}

bool DepthDisplay::take_readings(bool new_result) {
  const std::optional<Point> pixel = pointer_ ? pixel_at(*pointer_) : std::nullopt;
  if (!result_ || (!new_result && pixel == labels_.pointed_at && clicked_ == labels_.clicked))
    return false;
  const StereoGeometry& geometry = recipe_->geometry;
  labels_.pointed_at = pixel;
  labels_.distance = pixel ? describe_pixel(geometry, read(*pixel)) : "";
  labels_.clicked = clicked_;
  labels_.length =
      clicked_.size() == 2 ? describe_length(geometry, read(clicked_[0]), read(clicked_[1])) : "";
  return true;
}

std::string DepthDisplay::describe_lag() {
  const std::optional<FramePair>& pair = capture_.pipeline().current_pair();
  const WorkerResult& result = result_.value();
  if (!pair) return {};
  const bool own = pair->index == result.index && pair->arrival == result.arrival;
  if (capture_.source().at_rest()) {
    return own ? ""
               : fmt::format("Depth of pair {}. Pair {} is being matched", result.index,
                             pair->index);
  }
  // The longest of the last second, which stands still enough to be read.
  const Duration lag = own ? Duration() : std::max(pair->arrival - result.arrival, Duration(1));
  if (lag >= longest_lag_ || Clock::now() > longest_lag_at_ + std::chrono::seconds(1)) {
    longest_lag_ = lag;
    longest_lag_at_ = Clock::now();
  }
  if (longest_lag_ == Duration()) return {};
  return fmt::format("Depth is up to {:.0f} ms behind", std::ceil(to_milliseconds(longest_lag_)));
}

void DepthDisplay::mark(const Scene& scene, std::span<const Pane> panes, DepthView view) {
  if (!result_) {
    labels_.notes = {failure_.empty() ? "Computing depth" : "No depth: " + failure_};
    return mark_depth_notes(panes.front(), labels_.notes);
  }
  const StereoPipeline& pipeline = capture_.pipeline();
  const StereoGeometry& geometry = recipe_->geometry;
  const Size size = result_->pictures->eyes[0].format.size;
  const bool rectified = !pipeline.mode().mosaic && pipeline.rectifying() == pipeline.calibrated();
  const auto [pane, over_its_picture] = place_depth(scene, size, rectified);
  if (pane.cell.size.width <= 0 || pane.cell.size.height <= 0) return;
  const DisparitySpread spread = spread_.value();
  const DepthScene shown{.view = view,
                         .pane = pane,
                         .with_picture = view == DepthView::overlay && !over_its_picture,
                         .grey = is_anaglyph(scene.presentation.layout),
                         .spread = spread,
                         .q = geometry.q.value_or(made_up_q(size, spread)),
                         .orbit = orbit_,
                         .zoom = scene.presentation.zoom};
  paint(shown);

  const bool cloud = view == DepthView::cloud;
  labels_.scale = describe_scale(geometry, spread);
  labels_.notes = {describe_lag(), shown.with_picture ? "Over the rectified left picture" : "",
                   cloud && !geometry.q ? "Not to scale, without a calibration" : "",
                   result_->warning};
  std::erase(labels_.notes, "");
  mark_depth(pane, painter_.value().result(), view != DepthView::overlay || shown.with_picture);
  mark_depth_notes(pane, labels_.notes);
  mark_depth_hint(pane, describe_view(view, labels_, geometry.q.has_value()));
  if (cloud) return;
  mark_depth_scale(pane, painter_->colours(shown.grey), geometry.q ? "depth" : "disparity",
                   labels_.scale);
  mark_depth_readings(pane, labels_);
}

}  // namespace stereoscope
