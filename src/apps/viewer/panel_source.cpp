// The panel's controls for the options that say how the source is read.
#include <algorithm>

#include "apps/viewer/panel.hpp"
#include "apps/viewer/widgets.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

/// A list, or a text box if there are no choices. No slider: each change is slow.
struct SourceRow {
  const char* key;
  const char* label;
  std::vector<std::string> choices;
  const char* when_unset = "automatic";
};

std::vector<SourceRow> rows_of(SourceSection section) {
  if (section == SourceSection::frames) {
    return {{"bayer", "Bayer pattern", all_names<Pattern>()},
            {"bits", "Bits a sample", {"8", "10", "12", "14", "16"}},
            {"split", "Split into eyes", all_names<Split>()},
            {"flip", "Flip", all_names<Flip>(), nullptr},
            {"rotate", "Rotate (degrees)", all_names<Rotation>(), nullptr}};
  }
  if (section == SourceSection::raw_layout) {
    return {{"packing", "Packing", all_names<Packing>()},
            {"size", "Size (px)"},
            {"stride", "Row stride (bytes)"},
            {"offset", "Header (bytes)"},
            {"pixel-format", "Pixel format"}};
  }
  if (section == SourceSection::calibration) {
    return {{"alpha", "Field of view (alpha)", {"0", "0.25", "0.5", "0.75", "1"}, nullptr},
            {"lens-model", "Lens model", {"pinhole", "equidistant"}},
            {"unit", "Unit of the baseline"},
            {"cameras", "Cameras"},
            {"binning", "Binning"},
            {"crop", "Crop corner (px)"},
            {"calib-keys", "Keys in the file"}};
  }
  if (section == SourceSection::depth)
    return {{"disparities", "Disparities (px)", {"32", "64", "96", "128", "192", "256", "512"}},
            {"fill", "Fill the gaps"}};
  return {{"speed", "Speed (times)", {"0.1", "0.25", "0.5", "2", "4", "10"}, "1"}};
}

/// Says whether the user changed the text. An empty one leaves the option out.
bool edit_source_row(const SourceRow& row, const OptionSpec& spec, std::string& text) {
  if (spec.value.kind == OptionKind::flag) {
    bool on = text == "true";
    const bool changed = ui::check(row.label, {}, on);
    text = on ? "true" : "";
    return changed;
  }
  if (row.choices.empty()) {
    if (text == join(spec.texts(Options{}), ",")) text.clear();
    return ui::field(row.label, text, row.when_unset);
  }
  std::vector<std::string> names = row.choices;
  if (row.when_unset != nullptr) names.insert(names.begin(), row.when_unset);
  auto index =
      text.empty() ? 0 : static_cast<std::size_t>(std::ranges::find(names, text) - names.begin());
  if (index == names.size()) names.push_back(text);
  if (!ui::choose(row.label, {}, index, names)) return false;
  text = index == 0 && row.when_unset != nullptr ? "" : names[index];
  return true;
}

}  // namespace

void fill_source_options(Controls& controls, SourceSection section) {
  const Options shown = controls.options();
  for (const SourceRow& row : rows_of(section)) {
    const OptionSpec& spec = *find_option(row.key);
    if (std::string text = join(spec.texts(shown), ","); edit_source_row(row, spec, text))
      controls.later([&controls, &spec, text] { return controls.change_source(spec.key, text); });
    ui::explain_on_hover(spec.help, "--" + spec.key);
  }
}

}  // namespace stereoscope
