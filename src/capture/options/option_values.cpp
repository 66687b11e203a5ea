#include "capture/options/option_values.hpp"

#include <algorithm>
#include <set>

#include "base/time.hpp"
#include "capture/options/suggestion.hpp"
#include "rig/geometry/unit.hpp"
#include "source/camera_settings.hpp"

namespace stereoscope::option_values {
namespace {

/// What --show can name.
template <typename MaybeConstOptions>
auto parts_of(MaybeConstOptions& options) {
  auto& view = options.view;
  using Part = std::pair<std::string_view, decltype(&view.panel)>;
  return std::to_array<Part>({{"panel", &view.panel},
                              {"graphs", &view.graphs},
                              {"probe", &view.probe},
                              {"zebras", &view.presentation.zebras},
                              {"peaking", &view.presentation.peaking},
                              {"mosaic", &options.mode.mosaic},
                              {"alignment", &view.alignment},
                              {"help", &view.help}});
}

/// What --show calls each `DepthView`.
constexpr Names<count_of<DepthView>> depth_parts{"disparity", "depth", "cloud"};

/// Takes their names out.
void take_depth_part(Texts& names, ViewSettings& settings) {
  settings.depth_view = {};
  settings.disparity = false;
  for (const DepthView view : all_values<DepthView>()) {
    if (std::erase(names, depth_parts.at(static_cast<std::size_t>(view))) == 0) continue;
    if (std::exchange(settings.disparity, true))
      throw UsageError("use only one of disparity, depth and cloud");
    settings.depth_view = view;
  }
}

Texts pieces(std::string_view text, std::string_view separators) {
  const std::vector<std::string_view> parts = split(text, separators);
  return {parts.begin(), parts.end()};
}

/// Reads "BOTH" or "LEFT,RIGHT". The right eye's stays empty unless it differs.
void read_eye_values(std::string_view text, double least, double most, std::optional<double>& left,
                     std::optional<double>& right) {
  const auto values = to_two(text, LoneValue::serves_both,
                             [&](std::string_view one) { return to_number(one, least, most); });
  if (contains(text, ",00"))
    throw UsageError("a comma separates the eyes' values. Write a number as 10000, not 10,000");
  left = values[0];
  right = values[1] == values[0] ? std::nullopt : std::optional(values[1]);
}

Texts eye_values(std::optional<double> left, std::optional<double> right) {
  return left ? shortened(to_texts(std::array{*left, right.value_or(*left)})) : Texts{};
}

}  // namespace

std::string to_text(Size size) { return to_string(size); }
std::string to_text(const Region& region) { return to_string(region); }
std::string to_text(const Feature& feature) { return feature.name + '=' + feature.value; }
std::string to_text(const Gamma& gamma) { return gamma.srgb ? "srgb" : to_texts(gamma.power)[0]; }
std::string to_text(std::chrono::nanoseconds time) { return to_texts(to_milliseconds(time))[0]; }

void refuse_choice(std::string_view text, const Texts& choices, std::string_view how_many) {
  const std::string list = fmt::format("{} of {}", how_many, join(choices, ", "));
  const Texts meant = closest_names(text, choices);
  if (meant.empty()) throw UsageError("use {}", list);
  throw UsageError("did you mean {}? Use {}", join(meant, " or "), list);
}

bool to_switch(std::string_view text) {
  const std::string word = to_lower(text);
  if (is_one_of(word, "true on yes enable t y +")) return true;
  if (word.empty() || is_one_of(word, "false off no disable f n -")) return false;
  if (const std::optional<double> count = parse_number<double>(word)) return *count >= 1;
  throw UsageError("use true or false");
}

Size to_size(std::string_view text) {
  const std::optional<Size> size = parse_size(text);
  if (!size) throw UsageError("write it as 640x480");
  check_size(*size, "it");
  return *size;
}

Gamma to_gamma(std::string_view text) {
  if (to_lower(trim(text)) == "srgb") return {.srgb = true};
  const std::optional<double> power = parse_number<double>(text);
  if (power && *power >= Gamma::least && *power <= Gamma::most) return {*power};
  throw UsageError("use srgb, or a number from {} to {}", Gamma::least, Gamma::most);
}

ColourMatrix to_matrix(std::string_view text) {
  ColourMatrix matrix = identity_matrix;
  if (to_lower(trim(text)) == "none") return matrix;
  const std::vector<std::string_view> parts = split(text, ",; []");
  if (parts.size() != matrix.size())
    throw UsageError("give nine numbers, row by row, with commas between; or none");
  std::ranges::transform(parts, matrix.begin(),
                         [](std::string_view part) { return to_number(part, -16.0, 16.0); });
  return matrix;
}

std::chrono::nanoseconds to_tolerance(std::string_view text) {
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double, std::milli>(to_number(text, 0.0, 1e6)));
}

Texts to_list(std::string_view text) { return pieces(text, ","); }

Texts to_topics(std::string_view text) {
  Texts topics = pieces(text, ", ");
  if (topics.empty() || topics.size() > 2 || (topics.size() == 2 && topics[0] == topics[1]))
    throw UsageError("give the left eye's image topic and the right eye's, with a comma between");
  return topics;
}

std::vector<DepthFile> to_depth_files(std::string_view text) {
  std::set<DepthFile> files;
  for (const std::string_view name : split(text, ", ")) files.insert(to_choice<DepthFile>(name));
  if (files.empty()) throw UsageError("use any of disparity, depth and cloud");
  return {files.begin(), files.end()};
}

Texts shortened(Texts two) {
  if (two.size() == 2 && two[0] == two[1]) two.pop_back();
  return two;
}

OptionValue path(Field<std::filesystem::path> field, const std::string& placeholder) {
  OptionValue value = parsed(field, placeholder, std::identity());
  value.is_path = true;
  return value;
}

OptionValue only(const Texts& allowed, OptionValue value) {
  value.placeholder = join(allowed, "|");
  value.choices = allowed;
  value.parse = [allowed, parse = value.parse](Options& options, std::string_view text) {
    if (std::ranges::count(allowed, text) == 0) refuse_choice(text, allowed);
    parse(options, text);
  };
  return value;
}

OptionValue bayer_patterns() {
  return {OptionKind::comma_list, "rggb|bggr|grbg|gbrg|mono",
          [](Options& options, std::string_view text) {
            const auto [left, right] = to_two(text, LoneValue::serves_both, to_choice<Pattern>);
            options.files.raw.pattern = left;
            options.files.right_pattern = contains(text, ",") ? std::optional(right) : std::nullopt;
          },
          [](const Options& options) {
            const FileOptions& files = options.files;
            if (!files.raw.pattern || !files.right_pattern) return to_texts(files.raw.pattern);
            return to_texts(std::array{*files.raw.pattern, *files.right_pattern});
          }};
}

OptionValue camera_exposure() {
  return {.kind = OptionKind::comma_list,
          .placeholder = "MICROSECONDS|auto",
          .parse =
              [](Options& options, std::string_view text) {
                CameraSettings& camera = options.camera;
                camera.auto_exposure = to_lower(trim(text)) == "auto";
                camera.exposure_us = camera.right_exposure_us = std::nullopt;
                if (camera.auto_exposure) return;
                if (std::ranges::none_of(text, is_digit))
                  throw UsageError("use auto, or microseconds as 4000 or 4000,4200");
                read_eye_values(text, 0, 1e9, camera.exposure_us, camera.right_exposure_us);
              },
          .print =
              [](const Options& options) {
                const CameraSettings& camera = options.camera;
                return camera.auto_exposure
                           ? Texts{"auto"}
                           : eye_values(camera.exposure_us, camera.right_exposure_us);
              },
          .last_counts = true};
}

OptionValue camera_gain() {
  return {.kind = OptionKind::comma_list,
          .placeholder = "N[,M]",
          .parse =
              [](Options& options, std::string_view text) {
                read_eye_values(text, -1e6, 1e6, options.camera.gain, options.camera.right_gain);
              },
          .print =
              [](const Options& options) {
                return eye_values(options.camera.gain, options.camera.right_gain);
              },
          .last_counts = true};
}

/// A camera's own rate is the later word: the keys and the panel change it.
OptionValue frame_rate() {
  return {OptionKind::value, "N",
          [](Options& options, std::string_view text) {
            options.fps = to_number(text, 0.0, 1e5);
            options.camera.fps.reset();
          },
          [](const Options& options) {
            return to_texts(options.camera.fps ? options.camera.fps : options.fps);
          }};
}

OptionValue baseline_unit() {
  return {OptionKind::value, "m|cm|mm|LENGTH",
          [](Options& options, std::string_view text) {
            options.calibration.unit = parse_unit(text);
            if (!options.calibration.unit)
              throw UsageError("use m, cm or mm, or a length such as 108mm");
          },
          [](const Options& options) -> Texts {
            const std::optional<double> metres = options.calibration.unit;
            if (!metres) return {};
            const std::string name = unit_name(*metres);  // It may be rounded.
            return {parse_unit(name) == metres ? name : fmt::format("{}m", *metres)};
          }};
}

OptionValue white_balance() {
  return {OptionKind::comma_list, "R,B|auto",
          [](Options& options, std::string_view text) {
            options.colour.auto_white_balance = to_lower(trim(text)) == "auto";
            if (options.colour.auto_white_balance) return;
            options.colour.white_balance = to_two(
                text, LoneValue::refused,
                [](std::string_view gain) { return to_number(gain, least_gain, most_gain); });
          },
          [](const Options& options) {
            const ColourSettings& colour = options.colour;
            return colour.auto_white_balance ? Texts{"auto"} : to_texts(colour.white_balance);
          }};
}

OptionValue shown_parts() {
  return {OptionKind::comma_list, "PART,...",
          [](Options& options, std::string_view text) {
            Texts names = pieces(to_lower(text), ", ");
            for (const auto& [name, shown] : parts_of(options))
              *shown = std::erase(names, name) > 0;
            take_depth_part(names, options.view);
            if (names.empty()) return;
            Texts all(depth_parts.begin(), depth_parts.end());
            for (const auto& part : parts_of(options)) all.emplace_back(part.first);
            refuse_choice(names.front(), all, "any");
          },
          [](const Options& options) {
            Texts names;
            for (const auto& [name, shown] : parts_of(options)) {
              if (*shown) names.emplace_back(name);
            }
            if (options.view.disparity)
              names.emplace_back(depth_parts.at(static_cast<std::size_t>(options.view.depth_view)));
            return names;
          }};
}

}  // namespace stereoscope::option_values
