#include "apps/viewer/second_window.hpp"

namespace stereoscope {
namespace {

/// Makes a context current for a while, with its work ordered between the other's.
class ScopedContext : Immovable {
 public:
  ScopedContext(const Window& from, const Window& to) : from_(from) {
    const gl::Fence drawn;
    to.make_current();
    drawn.hold_later_work();
  }
  ~ScopedContext() override { from_.make_current(); }

 private:
  const Window& from_;
};

}  // namespace

void SecondWindow::follow(const ViewSettings& settings) {
  window_.set_title(settings.presentation.swap_eyes ? "Left eye | Stereoscope"
                                                    : "Right eye | Stereoscope");
  window_.set_full_screen(settings.full_screen);
}

void SecondWindow::show(Vsync vsync, const std::function<void(Size)>& draw) {
  const Size size = window_.size();
  if (size.area() == 0) return;
  {
    const gl::KeptFramebuffer kept;
    gl::bind_canvas(canvas_, size);
    draw(size);
  }
  std::optional<gl::Fence> copied;
  {
    const ScopedContext current(first_, window_);
    if (std::exchange(vsync_, vsync) != vsync) window_.set_vsync(vsync);
    canvas_->texture().copy_to_framebuffer();
    copied.emplace();
    window_.swap();
  }
  copied->hold_later_work();
}

}  // namespace stereoscope
