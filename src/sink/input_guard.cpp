#include "sink/input_guard.hpp"

#include <map>

#include <stereoscope/options.hpp>
#include "base/error.hpp"
#include "base/log.hpp"
#include "io/frames/file_list.hpp"
#include "os/new_file.hpp"
#include "source/stored/data_set.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> frames_of(const std::string& source) {
  try {
    return list_frame_files(source);
  } catch (const Error&) {
    return {};  // Opening the source says what is wrong with it.
  }
}

std::vector<fs::path> files_in(const fs::path& file_or_folder) {
  std::error_code not_a_folder;
  const fs::directory_iterator entries(file_or_folder, not_a_folder);
  if (not_a_folder) return {file_or_folder};
  return {begin(entries), end(entries)};
}

}  // namespace

void refuse_if_input(const Options& options, const std::vector<fs::path>& outputs) {
  std::map<FileIdentity, fs::path> replaced;
  for (const fs::path& output : outputs) {
    if (std::error_code absent; type_of(output, absent) == fs::file_type::regular)
      replaced.emplace(identity_of(output), output);
  }
  if (replaced.empty()) return;
  const auto protect = [&](const std::vector<fs::path>& inputs) {
    for (const fs::path& input : inputs) {
      if (const auto found = replaced.find(identity_of(input)); found != replaced.end())
        throw Error({ErrorKind::output}, "{} is an input. Give the output another name.",
                    found->second.string());
    }
  };
  for (const std::string& source : options.sources) protect(frames_of(source));
  if (std::optional<DataSet> found;
      log::try_quietly([&] { found = find_data_set(options); }) && found) {
    for (const std::string& source : found->sources) protect(frames_of(source));
    protect(found->times);
    protect(found->calibration);
  }
  protect({options.board});
  for (const fs::path& given : options.calibration.calib) protect(files_in(given));
  for (const fs::path& given : options.calibration.maps) protect(files_in(given));
}

void refuse_shared_outputs(const Options& options, const fs::path& config,
                           const std::pair<const char*, fs::path>& other) {
  std::map<fs::path, std::string_view> named_by;
  for (const auto& [option, path] : {std::pair{"--config", config},
                                     {"-o", options.output},
                                     {"--record", options.recording.file},
                                     {"--report", options.calibrate.report},
                                     {"--stats", options.stats},
                                     {"--trace", options.trace},
                                     {"--screenshot", options.screenshot},
                                     other}) {
    const fs::path file = file_replaced_by(path);
    if (file.empty()) continue;
    if (const auto [earlier, is_new] = named_by.emplace(file, option); !is_new) {
      throw UsageError("{} and {} both name {}. Give each a file of its own", earlier->second,
                       option, path.string());
    }
  }
}

}  // namespace stereoscope
