#include "apps/cli/progress_bar.hpp"

#include <cstdio>

#include "base/log.hpp"
#include "os/system.hpp"

namespace stereoscope {
namespace {

using namespace std::chrono_literals;

constexpr const char* erase_line = "\x1b[K";

void draw(const char* text) { static_cast<void>(std::fputs(text, stderr)); }

}  // namespace

ProgressBar::ProgressBar(std::size_t total) : total_(total), on_terminal_(stderr_is_terminal()) {
  if (on_terminal_) shown_ = {};
}

ProgressBar::~ProgressBar() {
  if (on_terminal_) draw(erase_line);
}

void ProgressBar::show(std::size_t done) {
  if (done == 0 || !is_due()) return;
  const double rate = 1000 * static_cast<double>(done) / to_milliseconds(shown_ - started_);
  std::string figures = fmt::format("{} pairs, {:.1f} a second", done, rate);
  if (total_ > 0)
    figures += fmt::format(", {} to go in {:.0f} s", total_ - done,
                           static_cast<double>(total_ - done) / rate);
  show_figures(figures, total_ > 0 ? static_cast<double>(done) / static_cast<double>(total_) : 0);
}

void ProgressBar::show(std::size_t done, std::size_t total) {
  total_ = total;
  show(done);
}

void ProgressBar::show_share(std::string_view work, double share) {
  if (is_due() || on_terminal_) show_figures(fmt::format("{}, {:.0f}%", work, 100 * share), share);
}

bool ProgressBar::is_due() {
  const TimePoint now = Clock::now();
  if (now - shown_ < (on_terminal_ ? Duration(100ms) : Duration(5s))) return false;
  shown_ = now;
  return true;
}

void ProgressBar::show_figures(const std::string& figures, double share) const {
  if (!on_terminal_) return log::write(log::Level::info, figures);
  constexpr std::size_t width = 24;
  // The cursor goes back to the start, so that a log line replaces the bar.
  draw(fmt::format("{}[{:<{}}] {}\r", erase_line,
                   std::string(static_cast<std::size_t>(width * share), '#'), width, figures)
           .c_str());
}

}  // namespace stereoscope
