#include "capture/options/option_table.hpp"

#include "base/log.hpp"
#include "capture/options/option_specs.hpp"
#include "rig/geometry/unit.hpp"

namespace stereoscope {
namespace {

using namespace specs;
using enum OptionKind;

constexpr std::uint64_t any_count = std::uint64_t{1} << 60;

template <typename Enum, typename Field>
OptionSpec per_eye(std::string names, std::string help, Options& into, Field Orientation::*field) {
  return {std::move(names), comma_list, choices<Enum>(), std::move(help),
          [&into, field](Text text) {
            const auto values = to_two(text, LoneValue::serves_both, to_choice<Enum>);
            for (std::size_t eye = 0; eye < max_eyes; ++eye)
              into.orientation.at(eye).*field = values.at(eye);
          }};
}

void set_patterns(FileOptions& files, Text text) {
  const auto patterns = to_two(text, LoneValue::serves_both, to_choice<Pattern>);
  files.raw.pattern = patterns[0];
  if (contains(text, ",")) files.right_pattern = patterns[1];
}

Specs frame_options(Options& into) {
  FileOptions& files = into.files;
  RawOptions& raw = files.raw;
  return {
      {"--pixel-format", value, "NAME",
       "A GenICam, V4L2 or ROS name, as BayerRG12p; sets the next three",
       [&into](Text name) { into.camera.pixel_format = name; }},
      {"--bayer", comma_list, "rggb|bggr|grbg|gbrg|mono",
       "The top-left 2x2 of the stored frame; LEFT,RIGHT if they differ",
       [&files](Text text) { set_patterns(files, text); }},
      number("--bits", "N", "Bits in a sample, 8 to 16", raw.bits, 8, 16),
      choice<Packing>("--packing", "How deeper samples are stored", raw.packing),
      number<std::uint64_t>("--stride", "BYTES", "From one row to the next", raw.stride, 0,
                            1 << 24),
      number<std::uint64_t>("--offset", "BYTES", "Before a file's first frame", raw.offset, 0,
                            any_count),
      choice<Split>("--split", "How one source holds both eyes", files.split),
      per_eye<Flip>("--flip", "Mirror the frames before rectifying; LEFT,RIGHT if they differ",
                    into, &Orientation::flip),
      per_eye<Rotation>("--rotate", "Then turn them clockwise; LEFT,RIGHT if they differ", into,
                        &Orientation::rotation),
  };
}

Specs calibration_specs(CalibrationOptions& into) {
  const auto factor = [](std::string_view text) { return to_number(text, 1.0 / 64, 64.0); };
  const auto position = [](std::string_view text) { return to_number(text, 0, max_side); };
  const auto camera = [](std::string_view text) { return to_number(text, 0, 99); };
  return {
      {"--calib", repeatable, "PATH",
       "A calibration file or folder; repeat it for several, left first",
       [&into](Text text) { into.calib.emplace_back(text); }},
      {"--maps", repeatable, "PATH",
       "Ready remap tables: one file, or left x, left y, right x, right y",
       [&into](Text text) { into.maps.emplace_back(text); }},
      number("--alpha", "0..1", "0 (default) shows only valid pixels, 1 all that the lens sees",
             into.alpha, 0.0, 1.0),
      {"--lens-model", value, "pinhole|equidistant",
       "For a file that does not say, or says wrongly",
       [&into](Text text) {
         // The other models have parameters that only their own files give.
         if (text != "pinhole" && text != "equidistant")
           throw UsageError("use pinhole or equidistant");
         into.lens_model = to_choice<LensModel>(text);
       }},
      {"--cameras", comma_list, "LEFT,RIGHT", "Which of a file's cameras to use (default 0,1)",
       [&into, camera](Text text) { into.cameras = to_two(text, LoneValue::refused, camera); }},
      {"--binning", comma_list, "N[,M]", "Calibrated pixels in one of the frame's, across and down",
       [&into, factor](Text text) {
         into.window.binning = to_two(text, LoneValue::serves_both, factor);
       }},
      {"--crop", comma_list, "X,Y", "The frame's top-left corner, in calibrated pixels",
       [&into, position](Text text) {
         into.window.crop = to_two(text, LoneValue::refused, position);
       }},
      {"--unit", value, "m|cm|mm|LENGTH",
       "One unit of the calibration's baseline, as 108mm for a board's square",
       [&into](Text text) {
         into.unit = parse_unit(text);
         if (!into.unit) throw UsageError("use m, cm or mm, or a length such as 108mm");
       }},
  };
}

Specs camera_options(Options& into) {
  CameraSettings& camera = into.camera;
  return {
      number("--exposure", "MICROSECONDS", "Of both eyes; ends automatic exposure",
             camera.exposure_us, 0.0, 1e9),
      number("--gain", "N", "In the camera's unit; ends automatic gain", camera.gain, -1e6, 1e6),
      number("--fps", "N",
             "Also the rate of files in the window (default: their own, or 30; 0 shows every pair)",
             into.fps, 0.0, 1e5),
      {"--region", value, "WxH+X+Y", "The part of the sensor to read",
       [&camera](Text text) { camera.region = to_region(text); }},
      choice<Trigger>("--trigger", "What starts a frame; software fires at --fps", camera.trigger),
      {"--set", repeatable, "NAME=VALUE", "Any GenICam feature or V4L2 control",
       [&camera](Text text) { camera.features.push_back(to_feature(text)); }},
      choice<PairBy>("--pair", "By timestamp (default) or by frame id", into.pairing.by),
      {"--tolerance", value, "MS", "The most skew in a pair (default and limit: half a period)",
       [&into](Text text) {
         into.pairing.tolerance = from_milliseconds(to_number(text, 0.0, 1e6));
       }},
  };
}

Specs processing_options(Options& into) {
  return {
      choice<Demosaic>("--demosaic", "Default: malvar", into.mode.demosaic),
      {"--no-rectify", flag, "", "Leave the calibration unapplied",
       [&into](Text) { into.mode.rectify = false; }},
  };
}

Specs report_options(Options& into) {
  return {
      path("--stats", "FILE.json", "On exit, write each stage's times and the drops", into.stats),
      path("--trace", "FILE.json", "On exit, write a trace for Perfetto or Chrome", into.trace),
  };
}

Specs export_options(Options& into) {
  return {
      {"--depth", value, "8|16", "Bits a channel in the PNGs (default 8)",
       [&into](Text text) {
         if (text != "8" && text != "16") throw UsageError("use 8 or 16");
         into.depth = std::stoi(text);
       }},
  };
}

Specs bench_options(BenchOptions& into) {
  return {
      choice<bench::Suite>("--suite", "What to measure (default: latency)", into.suite),
      {"--rows", comma_list, "TEXT,...",
       "Only the latency or recording rows whose names hold one of these",
       [&into](Text text) {
         for (const std::string_view part : split(text, ",")) into.rows.emplace_back(part);
       }},
      number("--seconds", "N", "For each row (default 0.5 for latency, more for the other suites)",
             into.seconds, 0.001, 600.0),
      number("--flip-ms", "N", "For pacing: OpenGL work behind each swap, standing in for a flip",
             into.flip_ms, 0.0, 100.0),
  };
}

Specs general_options(Options& into) {
  return {
      switch_on("--json", "Print the result as JSON", into.json),
      {"-q,--quiet", flag, "", "Log only warnings and errors",
       [](Text) { log::set_level(log::Level::warning); }},
      {"-v,--verbose", flag, "", "Log details too",
       [](Text) { log::set_level(log::Level::debug); }},
  };
}

}  // namespace

std::vector<OptionGroup> option_table(Options& into) {
  using enum Command;
  std::vector<OptionGroup> table{
      {"Options",
       {view, export_pairs, record, histogram, check, maps, info, list, bench},
       general_options(into)},
      {"Frames",
       {view, export_pairs, record, histogram, check, maps, info, bench},
       {{"--size", value, "WxH", "Of a stored frame, where its file does not say",
         [&into](Text text) { into.files.raw.size = to_size(text, "--size"); }}}},
      {"Frames", {view, export_pairs, record, histogram, check, info}, frame_options(into)},
      {"Cameras", {view, export_pairs, record, histogram, check, info}, camera_options(into)},
      {"Calibration",
       {view, export_pairs, record, check, maps, info},
       calibration_specs(into.calibration)},
      {"Processing",
       {view, export_pairs, histogram, bench},
       {automatic("--engine", "Default: the fastest that works here", into.mode.engine)}},
      {"Processing",
       {view, export_pairs, record, histogram, check, bench},
       {number<std::uint64_t>("--frames", "N", "Stop after this many pairs", into.frames, 1,
                              any_count)}},
      {"Processing", {view, export_pairs, record}, processing_options(into)},
      {"Processing", {view, export_pairs}, report_options(into)},
      {"Output",
       {export_pairs, record, maps},
       {path("-o,--output", "PATH", "The folder or file to write", into.output)}},
      {"Output",
       {view, export_pairs, record, maps},
       {switch_on("--overwrite", "Replace what is there already", into.overwrite)}},
      {"Recording",
       {record},
       {number("--duration", "SECONDS", "Stop after this long", into.recording.duration, 0.001,
               1e9)}},
      {"Output", {export_pairs}, export_options(into)},
      {"Benchmark", {bench}, bench_options(into.bench)},
  };
  for (OptionGroup& group : picture_option_groups(into)) table.push_back(std::move(group));
  for (OptionGroup& group : recording_option_groups(into)) table.push_back(std::move(group));
  return table;
}

}  // namespace stereoscope
