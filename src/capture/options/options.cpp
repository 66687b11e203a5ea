#include "capture/options/options.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/options/option_table.hpp"

namespace stereoscope {
namespace {

const OptionSpec& spec_for(std::string_view key) {
  if (const OptionSpec* spec = find_option(key)) return *spec;
  throw UsageError("'{}' is not an option.{} Use a long option without its dashes, as bayer", key,
                   suggest_option(key, ""));
}

std::string text_of(const OptionSpec& spec, const Options& options) {
  return spec.is_given(options) ? join(spec.texts(options), "\n") : "";
}

OptionTexts texts_of(const Options& options, unsigned traits) {
  OptionTexts texts;
  for (const OptionSpec& spec : option_table()) {
    if (spec.is(traits)) texts[spec.key] = text_of(spec, options);
  }
  return texts;
}

}  // namespace

void set_option(Options& options, std::string_view key, std::string_view text) {
  Options changed = options;
  spec_for(key).set(changed, text);
  options = std::move(changed);
}

std::string get_option(const Options& options, std::string_view key) {
  return text_of(spec_for(key), options);
}

void check_options(const Options& options) {
  // A value is within its limits if the flag would take its text.
  Options scratch;
  for (const OptionSpec& spec : option_table()) {
    if (!spec.is_given(options)) continue;
    for (const std::string& text : spec.texts(options)) spec.set(scratch, text);
  }
  const CameraSettings& camera = options.camera;
  if ((camera.right_exposure_us && !camera.exposure_us) || (camera.right_gain && !camera.gain)) {
    const std::string_view key = camera.right_gain && !camera.gain ? "gain" : "exposure";
    throw UsageError({.option = key}, "--{} has a value for the right eye only. Give both", key);
  }
  if (!options.calibration.calib.empty() && !options.calibration.maps.empty()) {
    throw UsageError({.option = "maps"},
                     "--calib and --maps each say how to rectify. Give one of them");
  }
}

void check_sources(const Options& options) {
  if (options.sources.empty()) {
    throw UsageError({.option = "sources"},
                     "no source is given. Name one or two, or try `stereoscope demo`");
  }
  if (options.sources.size() <= 2) return;
  throw UsageError({.option = "sources"},
                   "{} sources are given, and two is the most. Quote a glob, as 'left*.pgm', and "
                   "give each calibration file a --calib of its own",
                   options.sources.size());
}

OptionTexts options_to_record(const Options& options) {
  OptionTexts texts = texts_of(options, OptionSpec::recorded);
  std::erase_if(texts, [](const auto& option) { return option.second.empty(); });
  return texts;
}

OptionTexts live_options_to_record(const Options& options) {
  return texts_of(options, OptionSpec::recorded | OptionSpec::live);
}

std::vector<std::string> calibration_keys() {
  std::vector<std::string> keys;
  for (const OptionSpec& spec : option_table()) {
    if (spec.group == OptionGroup::calibration && spec.is(OptionSpec::recorded))
      keys.push_back(spec.key);
  }
  return keys;
}

void adopt_recorded_options(Options& options, const OptionTexts& recorded) {
  for (const auto& [key, text] : recorded) {
    try {
      const OptionSpec* spec = find_option(key);
      if (spec == nullptr || !spec->is(OptionSpec::recorded))
        throw Error("this release does not take it from a recording");
      const OptionSpec* rival = rival_of(*spec);
      if (spec->is_given(options) || (rival != nullptr && rival->is_given(options))) continue;
      spec->value.parse(options, text);
    } catch (const Error& failure) {
      log::warn("ignoring the recording's --{} {}: {}", key, text, failure.what());
    }
  }
}

}  // namespace stereoscope
