#include "capture/options/saved_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "capture/options/option_table.hpp"
#include "os/new_file.hpp"

namespace stereoscope {
namespace {

/// Settings in order, where a later one replaces an earlier one of its name.
class SettingList {
 public:
  explicit SettingList(std::vector<Setting> first = {}) : settings(std::move(first)) {}

  void set(const std::string& name, std::vector<std::string> values) {
    std::erase_if(settings, [&](const Setting& setting) { return setting.name == name; });
    if (!values.empty()) settings.push_back({name, std::move(values)});
  }
  template <typename Value>
  void add(const std::string& name, const Value& value) {
    set(name, {fmt::format("{}", value)});
  }
  template <typename Value>
  void add(const std::string& name, const std::optional<Value>& value) {
    if (value) add(name, *value);
  }
  void add_if(bool on, const std::string& name) {
    if (on) add(name, "true");
  }

  std::vector<Setting> settings;
};

void add_cameras(SettingList& list, const CameraSettings& camera) {
  list.add("exposure", camera.exposure_us);
  list.add("gain", camera.gain);
  list.add("fps", camera.fps);
  if (camera.region) list.add("region", to_string(*camera.region));
  if (camera.trigger) list.add("trigger", name_of(*camera.trigger));
  if (!camera.pixel_format.empty()) list.add("pixel-format", camera.pixel_format);
  std::vector<std::string> features;
  for (const Feature& feature : camera.features)
    features.push_back(feature.name + '=' + feature.value);
  list.set("set", features);
}

/// Absolute, so that the file serves from any folder.
std::vector<std::string> to_texts(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::string> texts;
  for (const std::filesystem::path& path : paths)
    texts.push_back(std::filesystem::absolute(path).lexically_normal());
  return texts;
}

}  // namespace

std::vector<Setting> to_settings(const ColourSettings& colour) {
  SettingList list;
  list.add("black", colour.black);
  list.add("white", colour.white);
  if (colour.white_balance)
    list.add("white-balance", fmt::format("{}", fmt::join(*colour.white_balance, ",")));
  if (colour.auto_white_balance) list.add("white-balance", "auto");
  if (colour.matrix) list.add("colour-matrix", fmt::format("{}", fmt::join(*colour.matrix, ",")));
  if (colour.gamma)
    list.add("gamma", colour.gamma->srgb ? "srgb" : fmt::format("{}", colour.gamma->power));
  list.add_if(colour.match_gain, "match-gain");
  return list.settings;
}

std::vector<Setting> current_settings(const Options& started, const Mode& mode,
                                      const ColourSettings& colour, ViewSettings view,
                                      const std::optional<CameraSettings>& cameras) {
  SettingList list(started.input_settings);
  list.set("calib", to_texts(started.calibration.calib));
  list.set("maps", to_texts(started.calibration.maps));
  list.set("topics", started.recording.topics);
  if (cameras) add_cameras(list, *cameras);
  list.add("engine", name_of(mode.engine));
  if (uses_cuda(mode.engine)) list.add("interop", name_of(mode.interop));
  list.add("demosaic", name_of(mode.demosaic));
  list.add_if(!mode.rectify, "no-rectify");
  for (const Setting& setting : to_settings(colour)) list.set(setting.name, setting.values);
  list.add("layout", name_of(view.presentation.layout));
  list.add_if(view.presentation.swap_eyes, "swap-eyes");
  list.add("mirror", name_of(view.presentation.mirror));
  list.add("convergence", view.presentation.convergence);
  list.add("vsync", name_of(view.vsync));
  if (started.window) list.add("window", to_string(*started.window));
  list.add_if(view.full_screen, "full-screen");
  list.add("ui-scale", view.ui_scale);
  list.add_if(!view.overlay, "no-overlay");
  list.add("guides", name_of(view.guides));
  bool mosaic = mode.mosaic;
  view.help = false;
  std::vector<std::string> parts;
  for (const ShownPart& part : shown_parts(view, mosaic)) {
    if (part.shown) parts.emplace_back(part.name);
  }
  list.set("show", parts);
  return list.settings;
}

std::vector<Setting> overruling(const OptionTexts& recorded, std::vector<Setting> settings,
                                const Grader& grader) {
  const auto is_open = [&](const std::string& name) {
    return recorded.contains(name) && std::ranges::count(settings, name, &Setting::name) == 0;
  };
  if (is_open("no-rectify")) settings.push_back({"rectify", {"true"}});
  const Grade grade = grader.grade(0);
  for (Setting& setting : to_settings({.black = grade.black,
                          .white = grade.white,
                          .white_balance = WhiteBalance{grade.gains[0], grade.gains[2]},
                          .matrix = grade.matrix,
                          .gamma = grade.gamma})) {
    if (is_open(setting.name)) settings.push_back(std::move(setting));
  }
  return settings;
}

std::string save_settings(const std::vector<Setting>& settings) {
  NewFile file("stereoscope.toml", IfExists::number);
  file.write_whole(to_toml(settings));
  return file.path().string();
}

}  // namespace stereoscope
