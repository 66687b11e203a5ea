#include "image/stereo_layout.hpp"

#include <algorithm>
#include <cmath>

namespace stereoscope {
namespace {

bool splits_across(Layout layout) { return layout <= Layout::side_by_side_half; }
bool splits_down(Layout layout) {
  return layout == Layout::top_bottom || layout == Layout::top_bottom_half;
}

Rectangle cell_of(Layout layout, std::size_t side, Rectangle cell, Size canvas) {
  const auto halve = [&](int& start, int& length, int whole) {
    if (side == 1) start += (is_squeezed(layout) ? whole : length) / 2;
    length = side == 0 ? length / 2 : length - length / 2;
  };
  if (splits_across(layout)) halve(cell.x, cell.size.width, canvas.width);
  if (splits_down(layout)) halve(cell.y, cell.size.height, canvas.height);
  return cell;
}

Pane place(const Presentation& view, Layout layout, std::size_t side, Size picture,
           Rectangle cell) {
  const Point squeeze{layout == Layout::side_by_side_half ? 0.5 : 1,
                      layout == Layout::top_bottom_half ? 0.5 : 1};
  const double fit = std::min(cell.size.width / (picture.width * squeeze.x),
                              cell.size.height / (picture.height * squeeze.y));
  // Whole pixels, so that a picture that fits exactly is shown exactly.
  const auto shown_length = [&](double length) {
    return std::max(1.0, std::round(length * fit)) * view.zoom;
  };
  const Point shown{shown_length(picture.width * squeeze.x),
                    shown_length(picture.height * squeeze.y)};
  Pane pane{.picture = picture,
            .cell = cell,
            .origin = {std::floor(cell.x + cell.size.width / 2.0 - view.centre.x * shown.x),
                       std::floor(cell.y + cell.size.height / 2.0 - view.centre.y * shown.y)},
            .scale = {shown.x / picture.width, shown.y / picture.height}};
  // Each eye takes half; the odd pixel goes to the right, so that a whole shift blurs neither.
  const double left_share = std::trunc(view.convergence / 2);
  pane.origin.x += pane.scale.x * (side == 0 ? -left_share : view.convergence - left_share);
  if (view.mirror == Mirror::both || view.mirror == (side == 0 ? Mirror::left : Mirror::right)) {
    pane.origin.x += shown.x;
    pane.scale.x = -pane.scale.x;
  }
  return pane;
}

}  // namespace

Point Pane::to_canvas(Point in_picture) const {
  return {origin.x + scale.x * in_picture.x, origin.y + scale.y * in_picture.y};
}

Point Pane::to_picture(Point on_canvas) const {
  return {(on_canvas.x - origin.x) / scale.x, (on_canvas.y - origin.y) / scale.y};
}

Rectangle Pane::covered() const {
  const Point far =
      to_canvas({static_cast<double>(picture.width), static_cast<double>(picture.height)});
  const auto within = [](double position, int start, int length) {
    return static_cast<int>(std::lround(std::clamp<double>(position, start, start + length)));
  };
  const int left = within(std::min(origin.x, far.x), cell.x, cell.size.width);
  const int top = within(origin.y, cell.y, cell.size.height);
  return {left,
          top,
          {within(std::max(origin.x, far.x), cell.x, cell.size.width) - left,
           within(far.y, cell.y, cell.size.height) - top}};
}

bool is_inside(Point point, Rectangle area) {
  return point.x >= area.x && point.y >= area.y && point.x < area.x + area.size.width &&
         point.y < area.y + area.size.height;
}

std::vector<Pane> arrange(const Presentation& presentation, const std::vector<Size>& eyes,
                          Size canvas, std::optional<Size> room) {
  const Layout layout = eyes.size() == 1 ? Layout::left : presentation.layout;
  std::vector<Pane> panes;
  for (std::size_t side = 0; side < eyes.size(); ++side) {
    if (layout == (side == 0 ? Layout::right : Layout::left)) continue;
    const std::size_t eye = presentation.swap_eyes ? eyes.size() - 1 - side : side;
    panes.push_back(place(presentation, layout, side, eyes[eye],
                          cell_of(layout, side, {0, 0, room.value_or(canvas)}, canvas)));
    panes.back().eye = eye;
  }
  return panes;
}

Size natural_canvas(Layout layout, Size picture, std::size_t eyes) {
  const auto count = static_cast<int>(eyes);
  return {picture.width * (layout == Layout::side_by_side ? count : 1),
          picture.height * (layout == Layout::top_bottom ? count : 1)};
}

void set_zoom(Presentation& presentation, double zoom) {
  presentation.zoom = std::clamp(zoom, 1.0, Presentation::most_zoom);
  const double edge = 0.5 / presentation.zoom;
  presentation.centre = {std::clamp(presentation.centre.x, edge, 1 - edge),
                         std::clamp(presentation.centre.y, edge, 1 - edge)};
}

void zoom_at(Presentation& presentation, const Pane& pane, Point point, double factor) {
  const double before = presentation.zoom;
  set_zoom(presentation, before * factor);
  const double pull = before / presentation.zoom - 1;
  pan(presentation, pane,
      {pull * (point.x - pane.cell.x - pane.cell.size.width / 2.0),
       pull * (point.y - pane.cell.y - pane.cell.size.height / 2.0)});
}

void pan(Presentation& presentation, const Pane& pane, Point by) {
  presentation.centre.x -= by.x / (std::abs(pane.scale.x) * pane.picture.width);
  presentation.centre.y -= by.y / (pane.scale.y * pane.picture.height);
  set_zoom(presentation, presentation.zoom);
}

}  // namespace stereoscope
