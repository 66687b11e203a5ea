#include "apps/cli/output_names.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/new_file.hpp"
#include "sink/input_guard.hpp"
#include "sink/pair_sink.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

/// Names that end otherwise, as "run.2" and "take.left", promise nothing.
constexpr std::string_view known_extensions =
    ".3gp .264 .265 .asf .avi .flv .h264 .h265 .hevc .ivf .m2ts .m4v .mjpeg .mjpg .mkv .mov .mp4 "
    ".mpeg .mpg .mts .mxf .nut .ogg .ogv .ts .webm .wmv .y4m .yuv "
    ".apng .avif .bmp .dng .exr .fit .fits .gif .hdr .heic .jp2 .jpeg .jpg .jps .jxl .mpo .pam "
    ".pbm .pfm .pgm .png .pnm .ppm .svg .tga .tif .tiff .webp "
    ".bag .db3 .mcap .raw .ser .svo .svo2 "
    ".conf .csv .h5 .hdf5 .html .ini .json .log .mat .npy .npz .pcd .pdf .pickle .pkl .ply .toml "
    ".tsv .txt .xlsx .xml .yaml .yml .7z .bz2 .gz .rar .tar .tgz .xz .zip .zst";

bool is_folder_name(const fs::path& path) {
  std::error_code ignored;
  return !path.has_filename() || fs::is_directory(path, ignored);
}

void check_name(std::string_view option, const fs::path& path, std::string_view fitting,
                std::string_view written) {
  if (path == "-") {
    throw UsageError("{} - would make a file named \"-\". Give a name, or /dev/stdout", option);
  }
  if (is_folder_name(path) || has_extension(path, fitting) ||
      !has_extension(path, known_extensions))
    return;
  throw UsageError("{} cannot write a {} file, as {} asks. It writes {}", option,
                   path.extension().string(), path.string(), written);
}

/// Reports and screenshots replace those of earlier runs unasked, but never someone's data.
void keep_data(const fs::path& path, std::string_view own_signature) {
  if (std::error_code absent;
      file_replaced_by(path).empty() || type_of(path, absent) != fs::file_type::regular)
    return;
  const std::string start = InputFile(path).read_some(0, 4096);
  const bool text = std::ranges::none_of(
      start, [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); });
  if (text || (!own_signature.empty() && start.starts_with(own_signature))) return;
  throw Error("{} is already there, and holds other data. Give another name, or add --overwrite.",
              path.string());
}

}  // namespace

void check_output_names(const Options& options, Command command) {
  refuse_if_input(options, {options.output, options.recording.file, options.stats, options.trace,
                            options.screenshot});
  constexpr std::string_view bag = "an MCAP bag: end the name with .mcap";
  if (command == Command::export_pairs) {
    check_name("export -o", options.output, sink_kind_for(options.output).extensions,
               describe_sink_kinds() + ": end a folder's name with /");
  }
  if (command == Command::depth)
    check_name("depth -o", options.output, "", "a folder: end its name with /");
  if (command == Command::record) check_name("record -o", options.output, ".mcap", bag);
  if (command == Command::maps)
    check_name("maps -o", options.output, ".npz .zip", "NumPy arrays: end the name with .npz");
  if (command == Command::calibrate && options.print.empty())
    check_name("calibrate -o", options.output, ".yml .yaml", "YAML: end the name with .yml");
  check_name("--report", options.calibrate.report, ".png", "a PNG: end the name with .png");
  check_name("--record", options.recording.file, ".mcap", bag);
  check_name("--screenshot", options.screenshot, ".png", "a PNG: end the name with .png");
  // JSON is text, and YAML too.
  constexpr std::string_view json = ".json .txt .log .yaml .yml";
  check_name("--stats", options.stats, json, "JSON: end the name with .json");
  check_name("--trace", options.trace, json, "JSON: end the name with .json");
  if (options.overwrite) return;
  keep_data(options.screenshot, "\x89PNG");
  keep_data(options.stats, {});
  keep_data(options.trace, {});
}

}  // namespace stereoscope
