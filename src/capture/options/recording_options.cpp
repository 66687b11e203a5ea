#include "capture/options/recording_options.hpp"

#include <algorithm>
#include <span>

#include "base/log.hpp"
#include "capture/options/option_specs.hpp"
#include "io/recording/pair_note.hpp"

namespace stereoscope {
namespace {

using namespace specs;
using enum OptionKind;

// A recording carries these, `live_picture_options` and `calibration_options`. A file can set no
// other option.
constexpr auto orientation_options = std::to_array<std::string_view>({"flip", "rotate"});

bool is_among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

bool is_recorded(std::string_view name) {
  return is_among(live_picture_options, name) || is_among(orientation_options, name) ||
         is_among(calibration_options, name);
}

bool is_overruled(const std::string& name, const OptionTexts& given) {
  return given.contains(name) || (name == "no-rectify" && given.contains("rectify"));
}

void apply(const std::vector<OptionGroup>& table, const std::string& name,
           const std::string& value) {
  if (is_recorded(name)) {
    for (const OptionGroup& group : table) {
      const auto spec = std::ranges::find_if(group.options, [&](const OptionSpec& option) {
        return split(option.names, ",").front() == "--" + name;
      });
      if (spec != group.options.end()) return spec->apply(value);
    }
  }
  throw Error("this release does not take it from a recording");
}

void set_topics(std::vector<std::string>& topics, Text text) {
  for (const std::string_view topic : split(text, ", ")) topics.emplace_back(topic);
  if (topics.empty() || topics.size() > 2 || (topics.size() == 2 && topics[0] == topics[1]))
    throw UsageError("give the left eye's image topic and the right eye's, with a comma between");
}

}  // namespace

std::vector<OptionGroup> recording_option_groups(Options& into) {
  using enum Command;
  RecordingOptions& own = into.recording;
  return {
      {"Recording",
       {view},
       {path("--record", "FILE.mcap", "Record the raw pairs from the start", own.file)}},
      {"Recording",
       {view, record},
       {choice<mcap::Compression>("--compression", "Lossless; default: none", own.compression),
        number("--keep-last", "SECONDS",
               "Hold recent pairs in memory, to be saved by a key, a camera fault or record's end",
               own.keep_seconds, 0.001, 86400.0),
        number<std::size_t>("--keep-memory", "MB",
                            "The most that those may take (default: a quarter of the memory)",
                            own.keep_megabytes, 1, 1 << 30)}},
      {"Replay",
       {view, export_pairs, record, histogram, check, info},
       {{"--topics", comma_list, "LEFT,RIGHT", "A bag's image topics (default: found by name)",
         [&own](Text text) { set_topics(own.topics, text); }}}},
      {"Replay",
       {view, export_pairs, record, histogram, check},
       {number<std::size_t>("--start", "INDEX", "The stored pair to begin with, counting from 0",
                            own.start, 0, std::size_t{1} << 60)}},
      {"Replay",
       {view, record},
       {number("--speed", "FACTOR", "Play stored pairs this many times as fast as they were taken",
               own.speed, 0.001, 1000.0)}},
      {"Replay",
       {view, export_pairs, record},
       {{"--rectify", flag, "", "Rectify a recording that was made with --no-rectify",
         [&into](Text) { into.mode.rectify = true; }}}},
  };
}

OptionTexts options_to_record(const Options& options) {
  OptionTexts texts = options.recording.given;
  if (options.mode.rectify) texts.erase("no-rectify");
  std::erase_if(texts, [](const auto& option) { return !is_recorded(option.first); });
  return texts;
}

void adopt_recorded_options(Options& options, const OptionTexts& recorded) {
  const std::vector<OptionGroup> table = option_table(options);
  for (const auto& [name, value] : recorded) {
    if (is_overruled(name, options.recording.given)) continue;
    try {
      apply(table, name, value);
      options.recording.given[name] = value;
    } catch (const Error& failure) {
      log::warn("ignoring the recording's --{} {}: {}", name, value, failure.what());
    }
  }
}

void take_calibration(Options& options, const Options& from) {
  options.calibration = from.calibration;
  const auto belongs = [](const auto& option) {
    return is_among(calibration_options, option.first);
  };
  OptionTexts& given = options.recording.given;
  std::erase_if(given, belongs);
  std::ranges::copy_if(from.recording.given, std::inserter(given, given.end()), belongs);
}

}  // namespace stereoscope
