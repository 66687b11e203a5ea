#include "apps/viewer/pointer.hpp"

#include <algorithm>
#include <cmath>

namespace stereoscope {

const Pane* Pointer::pane_under(std::span<const Pane> panes) const {
  const auto found = std::ranges::find_if(
      panes, [&](const Pane& pane) { return is_inside(position_, pane.cell); });
  return on_picture_ && found != panes.end() ? &*found : nullptr;
}

std::optional<Point> Pointer::in_picture(std::span<const Pane> panes) const {
  const Pane* pane = pane_under(panes);
  if (pane == nullptr || !is_inside(position_, pane->covered())) return std::nullopt;
  return pane->to_picture({position_.x + 0.5, position_.y + 0.5});
}

void Pointer::handle(const PointerEvent& event, bool on_picture, std::span<const Pane> panes,
                     Controls& controls) {
  using enum PointerEvent::Kind;
  Presentation& view = controls.settings.presentation;
  const Point before = std::exchange(position_, event.position);
  on_picture_ = on_picture && event.kind != leave;
  if (dragging_) pan(view, panes.front(), {position_.x - before.x, position_.y - before.y});
  if (event.kind == release) dragging_ = false;
  const Pane* pane = pane_under(panes);
  if (pane == nullptr) return;
  if (event.kind == scroll) zoom_at(view, *pane, position_, std::exp2(event.notches / 2));
  if (event.kind != press) return;
  if (controls.picking_grey) {
    controls.attempt([&] { return controls.balance_on(pane->eye, pane->to_picture(position_)); });
  } else {
    dragging_ = true;
  }
}

}  // namespace stereoscope
