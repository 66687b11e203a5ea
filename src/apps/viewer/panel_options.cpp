// The panel's controls that come from the table of options.
#include <algorithm>

#include "apps/viewer/panel.hpp"
#include "apps/viewer/widgets.hpp"
#include "apps/viewer/words.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

/// What the window knows of a control, beyond the option's row. Most need none of it.
struct ControlHints {
  std::optional<Action> key;
  std::function<bool(std::size_t)> usable;  ///< By the index of a choice.
  std::optional<NumberRange> range;
  const char* format = nullptr;
  bool hidden = false;
};

ControlHints hints_for(std::string_view key, const Controls& controls) {
  const StereoPipeline& pipeline = controls.pipeline();
  const Mode& mode = pipeline.mode();
  if (key == "engine") {
    return {Action::engine, [&](std::size_t index) {
              const auto engine = static_cast<EngineKind>(index);
              return pipeline.machine().problem_with(engine).empty() &&
                     offers(engine, mode.demosaic);
            }};
  }
  if (key == "interop") return {.key = Action::interop, .hidden = !uses_cuda(mode.engine)};
  if (key == "demosaic") {
    return {Action::demosaic,
            [&](std::size_t index) { return offers(mode.engine, static_cast<Demosaic>(index)); }};
  }
  if (key == "vsync") {
    return {Action::vsync,
            [&](std::size_t index) { return controls.can_use(static_cast<Vsync>(index)); }};
  }
  if (key == "layout") {
    return {Action::next_layout,
            [&](std::size_t index) { return controls.can_show(static_cast<Layout>(index)); }};
  }
  if (key == "convergence") {
    const double reach =
        std::min(pipeline.output_size(0).width / 4.0, Presentation::most_convergence);
    return {.key = Action::farther, .range = NumberRange{-reach, reach}, .format = "%.0f px"};
  }
  for (const auto& [name, action] : {std::pair{"mirror", Action::mirror},
                                     {"swap-eyes", Action::swap_eyes},
                                     {"match-gain", Action::match_gain},
                                     {"guides", Action::guides},
                                     {"full-screen", Action::full_screen}}) {
    if (key == name) return {action};
  }
  return {};
}

bool edit_number(const OptionSpec& spec, const ControlHints& hints, std::string& text) {
  const NumberRange range = hints.range.value_or(*spec.value.range);
  const char* usual = text.empty() ? "automatic" : range.whole ? "%.0f" : "%.3f";
  double number = parse_number<double>(text).value_or(range.least);
  const bool changed = ui::slider(spec.panel.label, hints.key, number, range.least, range.most,
                                  hints.format != nullptr ? hints.format : usual,
                                  range.least > 0 && range.most > 100 * range.least);
  text = range.whole ? fmt::format("{:.0f}", number) : fmt::format("{}", number);
  return changed;
}

/// Says whether the user changed the text.
bool edit_option(const OptionSpec& spec, const ControlHints& hints, std::string& text) {
  const OptionValue& value = spec.value;
  if (value.kind == OptionKind::flag) {
    bool on = text == "true";
    const bool changed = ui::check(spec.panel.label, hints.key, on);
    text = on ? "true" : "false";
    return changed;
  }
  if (value.choices.empty())
    return value.range ? edit_number(spec, hints, text) : ui::field(spec.panel.label, text);
  auto index =
      static_cast<std::size_t>(std::ranges::find(value.choices, text) - value.choices.begin());
  if (!ui::choose(spec.panel.label, hints.key, index, value.choices, hints.usable)) return false;
  text = value.choices[index];
  return true;
}

std::string change_option(Controls& controls, std::string_view key, std::string_view text) {
  const Mode before = controls.pipeline().mode();
  Options wanted = controls.options();
  set_option(wanted, key, text);
  const std::string notice = controls.set_options(wanted);
  const Mode& now = controls.pipeline().mode();
  return now == before ? notice : "Processing " + describe_mode(now);
}

}  // namespace

void fill_options(Controls& controls, PanelSection section) {
  Options shown = controls.options();
  // In place of `auto`, what it chose.
  shown.mode.engine = controls.pipeline().mode().engine;
  shown.mode.interop = controls.pipeline().mode().interop;
  for (const bool checkboxes : {false, true}) {
    for (const OptionSpec& spec : option_table()) {
      if (spec.panel.label == nullptr || spec.panel.section != section ||
          (spec.value.kind == OptionKind::flag) != checkboxes)
        continue;
      const ControlHints hints = hints_for(spec.key, controls);
      if (std::string text = join(spec.texts(shown), ",");
          !hints.hidden && edit_option(spec, hints, text))
        controls.later(
            [&controls, &spec, text] { return change_option(controls, spec.key, text); });
      if (!hints.hidden) ui::explain_on_hover(spec.help, "--" + spec.key);
    }
  }
}

}  // namespace stereoscope
