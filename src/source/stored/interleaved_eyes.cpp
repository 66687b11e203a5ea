#include "source/stored/interleaved_eyes.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "io/frames/file_list.hpp"
#include "io/frames/format_choice.hpp"
#include "io/frames/interleaved_format.hpp"

namespace stereoscope {
namespace {

Size both_eyes(Size eye) { return {2 * std::min(eye.width, max_side), eye.height}; }

}  // namespace

FileOptions with_pixel_format(FileOptions options, std::string_view name,
                              const std::vector<std::string>& sources) {
  RawOptions& raw = options.raw;
  const std::string file = sources.size() == 1 ? first_file_name(sources.front()) : "";
  const bool named_so = names_interleaved_format(file);
  if (name.empty()) {
    if (!named_so || options.split) return options;
    options.split = Split::columns;
    if (raw.size) raw.size = both_eyes(*raw.size);
    return options;
  }
  std::optional<PixelFormat> format = interleaved_format_named(name);
  if (format) {
    if (sources.size() > 1 || options.split.value_or(Split::columns) != Split::columns) {
      throw UsageError({.option = "split"},
                       "{} has both eyes in alternate columns. Give one source, and no --split",
                       name);
    }
    options.split = Split::columns;
    if (!raw.size && !named_so) raw.size = options_in_name(file).size;
    if (raw.size) raw.size = both_eyes(*raw.size);
  } else {
    format = pixel_format_named(name);
  }
  if (!format) {
    throw UsageError(
        {.option = "pixel-format"},
        "--pixel-format cannot be '{}' for files: use a GenICam, V4L2 or ROS name such as "
        "BayerRG12p, pRAA or bayer_rggb16",
        name);
  }
  raw.pattern = raw.pattern.value_or(format->pattern);
  raw.bits = raw.bits.value_or(format->bits);
  // Mono16 overrules a name's packing, but says nothing of a header's byte order.
  const auto names_packing = [](const std::string& source) {
    return options_in_name(first_file_name(source)).packing.has_value();
  };
  if (format->packing != Packing::none || std::ranges::any_of(sources, names_packing))
    raw.packing = raw.packing.value_or(format->packing);
  return options;
}

}  // namespace stereoscope
