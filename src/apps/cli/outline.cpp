#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "apps/cli/output.hpp"
#include "base/text.hpp"

namespace stereoscope {
namespace {

struct PlainName {
  std::string_view key;
  std::string name;
  std::string_view unit;
  std::string_view separator = ", ";
};

/// For the JSON keys that do not explain themselves.
const std::vector<PlainName>& plain_names() {
  static const std::vector<PlainName> names{
      {"container", "read from"},
      {"pattern", "colour pattern"},
      {"bits", "bits per sample"},
      {"stride", "row stride", " bytes"},
      {"black", "black level"},
      {"white", "white level"},
      {"white_balance", "red and blue gains"},
      {"fps", "frame rate", " fps"},
      {"exposure_us", "exposure", " us"},
      {"seconds", "length", " s"},
      {"unrecorded", "pairs left out for a slow disk"},
      {"lost", "pairs lost to damage"},
      {"drops", "dropped frames"},
      {"keys", "keys read"},
      {"baseline", "baseline in the file's unit"},
      {"unit", "the file's unit"},
      {"baseline_m", "baseline", " m"},
      {"vertical", "one camera above the other"},
      {"already_rectified", "frames already rectified"},
      {"size_assumed", "frame size guessed"},
      {"model", "lens model"},
      {"coefficients", "distortion coefficients"},
      {"focal_length", "focal length", " px"},
      {"field_of_view_deg", "field of view", " degrees", " x "},
      {"valid_share", "share of the rectified view that the lens fills"},
      {"geometry", "rectified geometry"},
      {"focal_length_px", "focal length", " px"},
      {"principal_point", "principal point", " px"},
      {"valid_left", "left area with no black border"},
      {"valid_right", "right area with no black border"},
      {"cuda_capability", "cuda compute capability"},
      {"cuda_reads_in_place", "cuda reads frames with no copy"},
      {"auto_engine", "default engine"},
      {"auto_interop", "default interop"},
      {"auto_passed_over", "engines not chosen", "", "; "},
      {"interop", "interop (how cuda hands pixels to opengl)"},
      {"most_lanes", "possible lanes"},
      {"upload_gb_per_s", "upload rate", " GB/s"},
  };
  return names;
}

PlainName plain_name_of(const std::string& key) {
  for (const PlainName& known : plain_names()) {
    if (known.key == key) return known;
  }
  std::string name = key;
  std::ranges::replace(name, '_', ' ');
  return {key, name};
}

std::string plain(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// `verbatim` is for keys that the user types: a camera's features, or a recording's options.
// NOLINTNEXTLINE(misc-no-recursion): as deep as our own reports
void append_outline(const Json& object, const std::string& indent, bool verbatim,
                    std::string& text) {
  for (const auto& item : object.items()) {
    const Json& value = item.value();
    if (value.empty() || (value.is_string() && plain(value).empty())) continue;
    const std::string& key = item.key();
    const PlainName label = verbatim ? PlainName{key, key} : plain_name_of(key);
    if (value.is_object()) {
      text += fmt::format("{}{}:\n", indent, label.name);
      append_outline(value, indent + "  ", is_one_of(key, "features options"), text);
      continue;
    }
    std::vector<std::string> parts;
    for (const Json& part : value) parts.push_back(plain(part));
    text +=
        fmt::format("{}{}: {}{}\n", indent, label.name, join(parts, label.separator), label.unit);
  }
}

}  // namespace

std::string to_outline(const Json& object) {
  std::string text;
  append_outline(object, "", false, text);
  return text;
}

}  // namespace stereoscope
