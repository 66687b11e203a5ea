#include "apps/start/launcher.hpp"

#include <algorithm>

#include "apps/start/reading_chooser.hpp"
#include "apps/start/start_page.hpp"
#include "base/log.hpp"
#include "capture/open_source.hpp"
#include "capture/options/option_table.hpp"
#include "capture/options/options.hpp"
#include "os/system.hpp"
#include "source/stored/file_reader.hpp"

namespace stereoscope {
namespace {

/// Whether the run is for its results, and must end with nobody there.
bool is_scripted(const Options& options) {
  return options.frames > 0 || options.json || !options.screenshot.empty() ||
         !options.stats.empty() || !options.trace.empty() || !options.publish.targets.empty();
}

bool is_attended(const Options& options) {
  // The desktop entry sets the variable.
  return !is_scripted(options) &&
         (stderr_is_terminal() || environment_variable("STEREOSCOPE_DESKTOP") == "1");
}

/// Null if there is no display.
std::unique_ptr<Screen> try_screen(const Options& options, const std::string& title) {
  std::unique_ptr<Screen> screen;
  log::try_quietly([&] { screen = std::make_unique<Screen>(options, title); });
  return screen;
}

void adopt_reading(const Reading& reading, const HeaderlessError& refusal, Options& options) {
  // A pixel format may split the frames, and then counts --size for one eye.
  options.files = with_pixel_format(options.files, options.camera.pixel_format, options.sources);
  options.camera.pixel_format.clear();
  options.files.raw = reading.options();
  std::string flags = reading.flags();
  // A file's name must not bring its packing back.
  if (refusal.options.packing && !options.files.raw.packing) {
    options.files.raw.packing = Packing::none;
    flags += " --packing none";
  }
  if (options.files.split) flags += fmt::format(" --split {}", name_of(*options.files.split));
  log::info("to open {} directly next time, give: {}", refusal.file.filename().string(), flags);
}

}  // namespace

bool wants_start_screen(const Options& options) {
  return is_attended(options) && std::ranges::none_of(option_table(), [&](const OptionSpec& spec) {
           return spec.group != OptionGroup::window && spec.key != "verbose" &&
                  spec.key != "quiet" && spec.is_given(options);
         });
}

Launcher::Launcher(Options given) : given_(std::move(given)) {}

Launcher::~Launcher() = default;

bool Launcher::launch(const Open& open, const std::stop_token& stop) {
  if (!given_.sources.empty()) return open_source(given_, open, stop);
  for (std::string trouble; !stop.stop_requested();) {
    std::unique_ptr<Screen> screen = try_screen(given_, "Stereoscope: start");
    if (!screen) check_sources(given_);  // It throws, as there is none.
    if (!start_) start_ = std::make_unique<StartPage>(given_);
    const std::optional<Options> chosen = start_->choose(*screen, std::exchange(trouble, {}), stop);
    if (!chosen) break;
    try {
      if (std::ranges::any_of(chosen->sources, is_camera)) start_->wait_for_search();
      screen.reset();
      if (open_source(*chosen, open, stop)) return true;
    } catch (const Exception& failure) {
      log::write(log::Level::warning, failure.what());
      trouble = failure.what();
    }
  }
  return false;
}

bool Launcher::open_source(Options options, const Open& open, const std::stop_token& stop) const {
  for (bool asked = false;; asked = true) {
    try {
      open(options);
      if (is_attended(given_)) remember_source(recent_sources_file(), options);
      return true;
    } catch (const HeaderlessError& refusal) {
      const std::unique_ptr<Screen> screen =
          asked || may_ask(refusal) ? try_screen(options, "Stereoscope: choose the format")
                                    : nullptr;
      if (!screen) throw;
      const std::optional<Reading> reading =
          choose_reading(*screen, refusal, asked ? refusal.cause : "", stop);
      if (!reading && start_) return false;
      if (!reading) throw;
      adopt_reading(*reading, refusal, options);
    }
  }
}

bool Launcher::may_ask(const HeaderlessError& refusal) const {
  if (is_scripted(given_)) return false;
  // No guess at all: the file is too short for a frame.
  if (refusal.readings.empty()) return false;
  if (start_ || !refusal.options.size) return true;
  // Options that are wrong, and not just too few, get their error.
  const Reading& best = refusal.readings.front();
  return best.as_given && best.leftover_bytes == 0 && best.offset == refusal.options.offset;
}

}  // namespace stereoscope
