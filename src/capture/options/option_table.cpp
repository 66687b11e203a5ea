#include "capture/options/option_table.hpp"

#include <algorithm>

#include "capture/options/option_values.hpp"
#include "capture/options/suggestion.hpp"
#include "compute/depth/matcher.hpp"
#include "source/camera_settings.hpp"

// A macro, because no member pointer reaches into a nested structure.
// NOLINTBEGIN(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)
#define FIELD(member)               \
  +[](Options & options) -> auto& { \
    return options.member;          \
  }
// NOLINTEND(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)

namespace stereoscope {
namespace option_values {
namespace {

constexpr unsigned saved = OptionSpec::saved;
constexpr unsigned recorded = OptionSpec::recorded;
constexpr unsigned live = OptionSpec::live;
constexpr std::uint64_t any_count = std::uint64_t{1} << 60;

/// Rows under one heading of the help, for the commands that they affect.
struct Rows {
  OptionGroup group;
  std::vector<Command> commands;
  std::vector<OptionSpec> specs;
};

std::vector<Rows> all_rows() {
  using enum Command;
  using Group = OptionGroup;
  using Panel = PanelSection;
  constexpr OptionKind comma_list = OptionKind::comma_list;
  const std::identity as_typed;
  // clang-format off
  return {
    {Group::general, {view, export_pairs, record, histogram, check, info, depth, calibrate, publish}, {
      {"sources", repeated(FIELD(sources), "[LEFT, RIGHT]", as_typed), "One or two sources"},
    }},
    {Group::general, {view, export_pairs, record, histogram, check, maps, info, list, bench, depth, calibrate, publish}, {
      {"--json", flag(FIELD(json)), "Print the result as JSON"},
      {"-q,--quiet", flag(FIELD(verbosity), LogLevel::warning),
       "Log only warnings and errors"},
      {"-v,--verbose", flag(FIELD(verbosity), LogLevel::debug), "Log details too"},
    }},

    {Group::frames, {view, export_pairs, record, histogram, check, maps, info, bench, depth, calibrate, publish}, {
      {"--size", parsed(FIELD(files.raw.size), "WxH", to_size),
       "The frame size, for a camera or for a file with no header", saved},
    }},
    {Group::frames, {view, export_pairs, record, histogram, check, info, depth, calibrate, publish}, {
      {"--pixel-format", parsed(FIELD(camera.pixel_format), "NAME", as_typed),
       "A GenICam, V4L2 or ROS name, as BayerRG12p. It sets --bayer, --bits and --packing", saved},
      {"--bayer", bayer_patterns(),
       "The colours of the top-left 2x2 pixels; LEFT,RIGHT if they differ", saved},
      {"--bits", number(FIELD(files.raw.bits), 8, 16), "Bits in a sample, 8 to 16", saved},
      {"--packing", choice(FIELD(files.raw.packing)), "How samples of more than 8 bits are stored", saved},
      {"--stride", number(FIELD(files.raw.stride), 0, 1 << 24, "BYTES"),
       "The bytes from the start of one row to the next", saved},
      {"--offset", number(FIELD(files.raw.offset), 0, any_count, "BYTES"),
       "The bytes to skip before a file's first frame", saved},
      {"--split", choice(FIELD(files.split)), "How one source holds both eyes", saved},
      {"--flip", per_eye(&Orientation::flip),
       "Mirror the frames before rectifying; LEFT,RIGHT if they differ", saved | recorded},
      {"--rotate", per_eye(&Orientation::rotation),
       "Turn the frames clockwise, after --flip; LEFT,RIGHT if they differ", saved | recorded},
    }},

    {Group::cameras, {view, export_pairs, record, histogram, check, info, depth, calibrate, publish}, {
      {"--exposure", camera_exposure(),
       "The exposure time; LEFT,RIGHT if they differ. auto follows the light, equal in both eyes",
       saved},
      {"--gain", camera_gain(),
       "The gain, in the camera's unit; LEFT,RIGHT if they differ", saved},
      {"--fps", frame_rate(),
       "The cameras' frame rate, or the rate at which files play (default: their own, or 30; "
       "0 shows every pair)",
       saved},
      {"--region", parsed(FIELD(camera.region), "WxH+X+Y", to_region),
       "The part of the sensor to read", saved},
      {"--trigger", choice(FIELD(camera.trigger)),
       "What starts a frame; software fires at --fps", saved},
      {"--set", repeated(FIELD(camera.features), "NAME=VALUE", to_feature),
       "Set any GenICam feature or V4L2 control", saved},
      {"--pair", choice(FIELD(pairing.by)), "Pair frames by timestamp (default) or by frame id", saved},
      {"--tolerance", parsed(FIELD(pairing.tolerance), "MS", to_tolerance),
       "The most time between a pair's frames (default and limit: half a frame period)", saved},
    }},

    // A recording's values of these go when another calibration takes the place of its own.
    {Group::calibration, {view, export_pairs, record, check, maps, info, depth, publish}, {
      {"--calib", repeated(FIELD(calibration.calib), "PATH", as_typed),
       "A calibration file or folder; repeat it for several, left first", saved},
      {"--maps", repeated(FIELD(calibration.maps), "PATH", as_typed),
       "Ready remap tables: one file, or left x, left y, right x, right y", saved},
      {"--alpha", number(FIELD(calibration.alpha), 0, 1, "0..1"),
       "0 (default) crops to valid pixels; 1 shows all that the lens sees", saved | recorded},
    }},
    {Group::calibration, {view, export_pairs, record, check, maps, info, depth, calibrate, publish}, {
      // The other models have parameters that only their own files give.
      {"--lens-model", only({"pinhole", "equidistant"}, choice(FIELD(calibration.lens_model))),
       "The lens model, where the calibration lacks it or has it wrong", saved | recorded},
    }},
    {Group::calibration, {view, export_pairs, record, check, maps, info, depth, publish}, {
      {"--cameras", two_numbers(FIELD(calibration.cameras), 0, 99, "LEFT,RIGHT"),
       "Which of a file's cameras to use (default 0,1)", saved | recorded},
      {"--calib-keys", parsed(FIELD(calibration.keys), "K1=KEY,...", as_typed),
       "Which keys of a home-made file are K1, D1, K2, D2, R and T", saved | recorded},
      {"--binning", two_numbers(FIELD(calibration.window.binning), 1.0 / 64, 64.0, "N[,M]",
                                LoneValue::serves_both),
       "The frames are binned N times (M times down) from the calibrated size", saved | recorded},
      {"--crop", two_numbers(FIELD(calibration.window.crop), 0, max_side, "X,Y"),
       "The frames are cropped, and start at this pixel of the calibrated frame", saved | recorded},
      {"--unit", baseline_unit(),
       "The unit of the calibration's baseline; a length, as 108mm, if it counts board squares", saved | recorded},
    }},

    {Group::calibration, {view, export_pairs, record, check, calibrate}, {
      {"--board", parsed(FIELD(board), "BOARD", as_typed),
       "The board: chess:9x6:25mm (inner corners), charuco:..., circles:..., aprilgrid:... or target.yaml"},
    }},
    {Group::calibration, {calibrate}, {
      {"--print", parsed(FIELD(print), "BOARD", as_typed),
       "Draw this board at true size, in -o FILE.svg or FILE.pdf"},
      {"--model", choice_or_auto(FIELD(calibrate.model)),
       "The lens model to fit (default: the best that --format can hold)"},
      {"--format", choice(FIELD(calibrate.format)), "The calibration file's format (default: opencv)"},
      {"--report", path(FIELD(calibrate.report), "FILE.png"),
       "Save a picture of where the board was, and of the fit's errors"},
    }},

    {Group::processing, {view, export_pairs, histogram, bench, depth, publish}, {
      {"--engine", choice_or_auto(FIELD(mode.engine)),
       "What processes the frames (default: the fastest that works here)", saved | live, {Panel::pipeline, "Engine"}},
    }},
    {Group::window, {view}, {
      {"--interop", choice_or_auto(FIELD(mode.interop)),
       "How CUDA's pixels reach the texture", saved | live, {Panel::pipeline, "Interop"}},
    }},
    {Group::processing, {view, export_pairs, record, histogram, check, bench, depth, calibrate, publish}, {
      {"--frames", number(FIELD(frames), 1, any_count), "Stop after this many pairs"},
    }},
    {Group::processing, {view, export_pairs, record, depth, publish}, {
      {"--demosaic", choice(FIELD(mode.demosaic)),
       "How Bayer samples become colour, fastest first (default: malvar)", saved | recorded | live, {Panel::pipeline, "Demosaic"}},
    }},
    {Group::processing, {view, export_pairs, record, publish}, {
      {"--no-rectify", flag(FIELD(mode.rectify), false),
       "Do not rectify, although there is a calibration", saved | recorded | live},
    }},
    {Group::processing, {view, export_pairs, depth, publish}, {
      {"--stats", path(FIELD(stats), "FILE.json"),
       "On exit, write each stage's times and the drops"},
      {"--trace", path(FIELD(trace), "FILE.json"), "On exit, write a trace for Perfetto or Chrome"},
    }},

    {Group::depth, {view, depth, publish}, {
      {"--disparities", number(FIELD(matching.disparities), 1, DisparityRange::most_count),
       "Search disparities from 0 to N-1 pixels, with N up to 512 (default: found from the pairs)", saved},
      {"--fill", flag(FIELD(matching.fill)),
       "Give every pixel a depth; by default doubtful ones have none", saved},
    }},
    {Group::depth, {depth}, {
      {"--write", parsed(FIELD(write), "KIND,...", to_depth_files, comma_list),
       "Any of disparity, depth and cloud (default: disparity, and depth if its unit is known)"},
    }},

    {Group::output, {export_pairs, record, maps, depth, calibrate}, {
      {"-o,--output", path(FIELD(output), "PATH"), "The folder or file to write"},
    }},
    {Group::output, {view, export_pairs, record, maps, depth, calibrate, publish}, {
      {"--overwrite", flag(FIELD(overwrite)), "Replace what is there already"},
    }},
    {Group::output, {view, publish}, {
      {"--to", repeated(FIELD(publish.targets), "TARGET", as_typed),
       "Send the pairs to ros2:/NAMESPACE, rtsp://ADDRESS:PORT/PATH, gst:PIPELINE or -; repeatable"},
      {"--encoder", parsed(FIELD(publish.encoder), "ELEMENT", as_typed),
       "GStreamer's H.264 encoder for rtsp://, as x264enc (default: hardware, if it works)"},
      {"--bitrate", number(FIELD(publish.megabits), 0.01, 1000, "MBIT/S"),
       "The bit rate of rtsp:// (default: 0.2 bits per pixel, from 1 to 50)"},
    }},
    {Group::output, {publish}, {
      {"--loop", flag(FIELD(publish.loop)),
       "Repeat stored pairs for gst: and - too, as for ros2: and rtsp://"},
    }},
    {Group::output, {view, publish}, {
      {"--frame-id", parsed(FIELD(publish.frame_id), "NAME", as_typed),
       "The frame of the ROS messages (default: the source's, or stereo_left_optical_frame)"},
    }},
    {Group::output, {export_pairs, publish}, {
      {"--depth", only({"8", "16"}, number(FIELD(depth), 8, 16)),
       "Bits per channel in the PNGs or ROS images (default 8)"},
    }},
    {Group::output, {export_pairs}, {
      {"--picture-format", choice(FIELD(picture_format)), "The format of a folder's pictures (default png)"},
      {"--grey,--gray", flag(FIELD(grey)), "Write pictures with one channel instead of RGB"},
    }},

    {Group::recording, {record}, {
      {"--duration", number(FIELD(recording.duration), 0.001, 1e9, "SECONDS"),
       "Stop after this long"},
    }},
    {Group::recording, {view, publish}, {
      {"--record", path(FIELD(recording.file), "FILE.mcap"), "Record the raw pairs from the start"},
    }},
    {Group::recording, {view, record, publish}, {
      {"--compression", choice(FIELD(recording.compression)), "Compress the recording without loss (default: none)"},
      {"--keep-last", number(FIELD(recording.keep_seconds), 0.001, 86400, "SECONDS"),
       "Keep only the last seconds, in memory. Ctrl+L, a camera fault or the end of record "
       "saves them"},
      {"--keep-memory", number(FIELD(recording.keep_megabytes), 1, 1 << 30, "MB"),
       "The most memory for --keep-last (default: a quarter of the machine's)"},
    }},

    {Group::benchmark, {bench}, {
      {"--suite", choice(FIELD(bench.suite)), "What to measure (default: latency)"},
      {"--rows", parsed(FIELD(bench.rows), "TEXT,...", to_list, comma_list),
       "Only the latency or recording rows whose names hold one of these"},
      {"--seconds", number(FIELD(bench.seconds), 0.001, 600),
       "The time for each row (default 0.5 for latency, more for the other suites)"},
      {"--flip-ms", number(FIELD(bench.flip_ms), 0, 100),
       "For pacing: OpenGL work behind each swap, standing in for a flip"},
    }},

    {Group::colour, {view, export_pairs, record, depth, publish}, {
      {"--black", number(FIELD(colour.black), 0, 65534),
       "The sample shown as black (default: the file's, or 0)", saved | recorded | live},
      {"--white", number(FIELD(colour.white), 1, 65535),
       "The sample shown as white (default: the file's, or full scale)", saved | recorded | live},
      {"--white-balance", white_balance(),
       "The gains of red and blue, for both eyes", saved | recorded | live},
      {"--colour-matrix,--color-matrix",
       parsed(FIELD(colour.matrix), "N,...|none", to_matrix, comma_list),
       "Nine numbers, row by row, applied before gamma", saved | recorded | live},
      {"--gamma", parsed(FIELD(colour.gamma), "N|srgb", to_gamma),
       "Raises light to the power 1/N (default: the file's, or 1)", saved | recorded | live},
      {"--match-gain", flag(FIELD(colour.match_gain)),
       "Scale the right eye to the left's brightness", saved | recorded | live,
       {Panel::colour, "Match brightness"}},
    }},

    {Group::stereo, {view, export_pairs, publish}, {
      {"--layout", choice(FIELD(view.presentation.layout), "NAME"),
       "How the two eyes are arranged. One of " + join(all_names<Layout>(), ", "), saved | live, {Panel::stereo, "Layout"}},
      {"--swap-eyes", flag(FIELD(view.presentation.swap_eyes)),
       "Show the left eye on the right", saved | live, {Panel::stereo, "Swap the eyes"}},
      {"--mirror", choice(FIELD(view.presentation.mirror)),
       "The sides to show mirrored", saved | live, {Panel::stereo, "Mirror"}},
      {"--convergence", number(FIELD(view.presentation.convergence),
                               -Presentation::most_convergence, Presentation::most_convergence,
                               "PIXELS"),
       "Moves the scene back, behind the screen", saved | live, {Panel::stereo, "Convergence"}},
    }},

    {Group::window, {view, calibrate}, {
      {"--vsync", choice(FIELD(view.vsync)),
       "Wait for the display's refresh (default: on)", saved | live, {Panel::pipeline, "Vsync"}},
      {"--window", parsed(FIELD(window), "WxH", to_size),
       "The window's size (default: pixel for pixel, if that fits)", saved},
      {"--full-screen", flag(FIELD(view.full_screen)),
       "Start in full screen", saved | live, {Panel::window, "Full screen"}},
      {"--ui-scale", number(FIELD(view.ui_scale), 0.5, 4),
       "The size of text (default: the monitor's scale)", saved | live},
      {"--no-overlay", flag(FIELD(view.overlay), false),
       "Start with the overlay hidden", saved | live},
      {"--show", shown_parts(),
       "Start with panel, graphs, probe, zebras, peaking, mosaic, alignment, help, "
       "and one of disparity, depth and cloud",
       saved | live},
      {"--guides", choice(FIELD(view.guides)),
       "Draw lines across both eyes, to compare their rows", saved | live, {Panel::inspect, "Guide lines"}},
      {"--histogram", flag(FIELD(histogram)),
       "Show each eye's mean and clipped share in the title"},
      {"--screenshot", path(FIELD(screenshot), "FILE.png"), "On exit, save what the window shows"},
    }},

    {Group::replay, {view, export_pairs, record, histogram, check, info, depth, calibrate, publish}, {
      {"--topics", parsed(FIELD(recording.topics), "LEFT,RIGHT", to_topics, comma_list),
       "The image topics of a bag or ROS namespace (default: found by name)", saved},
    }},
    {Group::replay, {view, export_pairs, record, histogram, check, depth, calibrate, publish}, {
      {"--start", number(FIELD(recording.start), 0, any_count, "INDEX"),
       "The stored pair to begin with, counting from 0"},
    }},
    {Group::replay, {view, record, publish}, {
      {"--speed", number(FIELD(recording.speed), 0.001, 1000, "FACTOR"),
       "Play stored pairs this many times as fast as they were taken", saved},
    }},
    {Group::replay, {view, export_pairs, record, publish}, {
      {"--rectify", flag(FIELD(mode.rectify)),
       "Rectify a recording that was made with --no-rectify", live},
    }},
  };
  // clang-format on
}

}  // namespace
}  // namespace option_values

#undef FIELD

bool OptionSpec::affects(Command command) const {
  return std::ranges::count(commands, command) > 0;
}

bool OptionSpec::is_given(const Options& options) const {
  return value.chosen ? value.chosen(options) : value.print(options) != value.print(Options{});
}

void OptionSpec::set(Options& options, std::string_view text, std::string_view origin) const {
  try {
    value.parse(options, text);
  } catch (const Error& failure) {
    throw UsageError({.option = key}, "{}--{} cannot be '{}': {}", origin, key, text,
                     failure.what());
  }
}

std::vector<std::string> OptionSpec::texts(const Options& options) const {
  std::vector<std::string> items = value.print(options);
  if (value.kind == OptionKind::comma_list && !items.empty()) return {join(items, ",")};
  return items;
}

const std::vector<OptionSpec>& option_table() {
  static const std::vector<OptionSpec> table = [] {
    std::vector<OptionSpec> all;
    for (const option_values::Rows& rows : option_values::all_rows()) {
      for (OptionSpec spec : rows.specs) {
        const std::size_t dashes = spec.names.find("--");
        spec.key = split(spec.names.substr(dashes == std::string_view::npos ? 0 : dashes + 2), ",")
                       .front();
        spec.group = rows.group;
        spec.commands = rows.commands;
        all.push_back(std::move(spec));
      }
    }
    return all;
  }();
  return table;
}

const OptionSpec* find_flag(std::string_view name) {
  const auto found = std::ranges::find_if(option_table(), [&](const OptionSpec& spec) {
    return std::ranges::count(split(spec.names, ","), name) > 0;
  });
  return found == option_table().end() ? nullptr : &*found;
}

const OptionSpec* find_option(std::string_view key) {
  std::string name = to_lower(key);
  std::ranges::replace(name, '_', '-');
  const auto found = std::ranges::find(option_table(), name, &OptionSpec::key);
  return found == option_table().end() ? find_flag("--" + name) : &*found;
}

std::string suggest_option(std::string_view typed, std::string_view dashes) {
  const bool is_flag = !dashes.empty();
  std::vector<std::string> keys{"sources"};
  if (is_flag) keys = {"help", "version", "config"};
  for (const OptionSpec& spec : option_table()) {
    for (const std::string_view name : split(spec.names, ","))
      if (name.starts_with("--")) keys.emplace_back(name.substr(2));
  }
  std::vector<std::string> meant = closest_names(typed, keys);
  for (std::string& key : meant) key.insert(0, dashes);
  return did_you_mean(meant);
}

const OptionSpec* rival_of(const OptionSpec& spec) {
  for (const auto& [key, rival] : {std::pair{"bayer", "pixel-format"},
                                   {"bits", "pixel-format"},
                                   {"packing", "pixel-format"},
                                   {"rectify", "no-rectify"},
                                   {"no-rectify", "rectify"},
                                   {"calib", "maps"},
                                   {"maps", "calib"}}) {
    if (spec.key == key) return find_option(rival);
  }
  return nullptr;
}

}  // namespace stereoscope
