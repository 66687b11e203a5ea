#pragma once

#include <functional>
#include <optional>
#include <stereoscope/options.hpp>
#include <string>
#include <string_view>
#include <vector>

// The one description of every option. See docs/config.md.
namespace stereoscope {

enum class Command {
  view,
  export_pairs,
  record,
  histogram,
  check,
  maps,
  info,
  list,
  bench,
  depth,
  calibrate,
  publish
};
constexpr Names<12> enum_names(Command /*tag*/) {
  return {"view", "export", "record", "histogram", "check",     "maps",
          "info", "list",   "bench",  "depth",     "calibrate", "publish"};
}

enum class OptionKind {
  flag,
  value,       ///< The last one given counts.
  comma_list,  ///< "A,B", or an array in a config file.
  repeatable,
};

struct NumberRange {
  double least = 0;
  double most = 0;
  bool whole = false;
};

/// How an option goes from text to its field and back. option_values.hpp makes these.
struct OptionValue {
  OptionKind kind = OptionKind::value;
  std::string placeholder;
  /// Throws a UsageError that says what would do.
  std::function<void(Options&, std::string_view)> parse;
  /// A list gives a text for each item, and an empty field gives none.
  std::function<std::vector<std::string>(const Options&)> print;
  /// Whether a `Defaulted` field was assigned. Empty for other fields.
  std::function<bool(const Options&)> chosen;
  std::vector<std::string> choices;
  std::optional<NumberRange> range;
  bool is_path = false;
  bool last_counts = false;  ///< Of a comma list that is typed twice, as for a single value.
};

/// The headings of the help, in its order.
enum class OptionGroup {
  general,
  frames,
  cameras,
  calibration,
  processing,
  depth,
  output,
  recording,
  benchmark,
  colour,
  stereo,
  window,
  replay
};
constexpr Names<13> enum_names(OptionGroup /*tag*/) {
  return {"Options",   "Frames",    "Cameras", "Calibration", "Processing", "Depth", "Output",
          "Recording", "Benchmark", "Colour",  "Stereo",      "Window",     "Replay"};
}

enum class PanelSection { pipeline, stereo, colour, inspect, rig_health, window };

/// Where a live option has its control.
struct PanelPlace {
  PanelSection section = PanelSection::pipeline;
  const char* label = nullptr;  ///< Null if the panel has a control made for this option.
};

struct OptionSpec {
  static constexpr unsigned saved = 1;  ///< By Ctrl+S.
  /// A recording carries it, and can set no other option. Make its field an `std::optional` or a
  /// `Defaulted`, so that any value can overrule the recording's.
  static constexpr unsigned recorded = 2;
  /// It can change while a window is open. Its field is in `mode`, `colour` or `view`.
  static constexpr unsigned live = 4;

  std::string_view names;  ///< As "-o,--output". Without dashes, the command line has no such flag.
  OptionValue value;
  std::string help;
  unsigned traits = 0;
  PanelPlace panel;

  // The table fills these in.
  std::string key;  ///< The first long name, without dashes.
  OptionGroup group = OptionGroup::general;
  std::vector<Command> commands;

  [[nodiscard]] bool is(unsigned wanted) const { return (traits & wanted) == wanted; }
  [[nodiscard]] bool affects(Command command) const;
  /// Whether the user has said something about it, in words or in its field.
  [[nodiscard]] bool is_given(const Options& options) const;
  /// `value.parse`, with an error that names the option after `origin`.
  void set(Options& options, std::string_view text, std::string_view origin = {}) const;
  /// What `set` takes: one text, or one for each value of a repeatable option.
  [[nodiscard]] std::vector<std::string> texts(const Options& options) const;
};

/// Every option, in the order in which they are applied.
const std::vector<OptionSpec>& option_table();

/// By a name as it is typed, as "-o" or "--output". Null if there is none.
const OptionSpec* find_flag(std::string_view name);
/// By a key, in any letter case and with "_" for "-". Null if there is none.
const OptionSpec* find_option(std::string_view key);
/// As " Did you mean --bayer?", or empty. `dashes` go before each key that it names.
std::string suggest_option(std::string_view typed, std::string_view dashes);
/// The option that says the same thing in another way, and overrules this one. Null for most.
const OptionSpec* rival_of(const OptionSpec& spec);

}  // namespace stereoscope
