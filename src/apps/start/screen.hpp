#pragma once

#include <functional>
#include <stereoscope/options.hpp>
#include <stop_token>

#include "apps/viewer/gui.hpp"

namespace stereoscope {

/// What a `Screen` shows.
class Page : Immovable {
 public:
  /// Inside an ImGui window that fills the screen.
  virtual void draw() = 0;
  /// After `draw`, which has taken the text that was typed before the key.
  virtual void press(const KeyPress& press, bool typing) = 0;
  virtual void drop(const std::vector<std::string>& /*paths*/) {}
  /// Whether it has changed with no input. Asked several times a second.
  virtual bool has_news() { return false; }
  [[nodiscard]] virtual bool done() const = 0;
};

/// A window for a page that comes before the viewer. It draws only when something has changed.
class Screen : Immovable {
 public:
  /// Throws if there is no display.
  Screen(const Options& options, const std::string& title);

  /// Until the page is done, the user leaves with Esc or closes the window, or `stop` comes.
  void show(Page& page, const std::stop_token& stop);

 private:
  void draw(Page& page);

  std::optional<double> scale_;
  Window window_;
  Gui gui_;
};

}  // namespace stereoscope
