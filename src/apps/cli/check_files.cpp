#include "apps/cli/check_files.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "io/frames/file_list.hpp"
#include "io/frames/format_choice.hpp"
#include "io/frames/frame_file.hpp"
#include "io/frames/name_times.hpp"
#include "os/files.hpp"
#include "rig/health/format_findings.hpp"
#include "source/stored/data_set.hpp"
#include "source/stored/time_matching.hpp"

namespace stereoscope {
namespace {

health::FrameMarks marks_of(const std::string& source, const RawOptions& options) {
  const std::vector<std::filesystem::path> paths = list_frame_files(source);
  if (paths.size() > 1) {
    std::vector<std::string> names;
    for (const std::filesystem::path& path : paths) names.push_back(frame_name(path));
    const std::optional<NameTimes> named = times_in_names(names);
    if (!named) return health::marks_in(names);
    health::FrameMarks marks{.times = true};
    for (const std::optional<Duration>& time : named->times) {
      if (time) marks.values.push_back(to_milliseconds(*time) / 1000);
    }
    return std::ranges::is_sorted(marks.values) ? marks : health::FrameMarks{};
  }
  const std::unique_ptr<FrameFile> file = open_frame_file(paths.front(), options);
  health::FrameMarks marks{.times = true};
  for (std::size_t index = 0; index < file->count(); ++index) {
    const std::optional<Duration> stamp = file->timestamp(index);
    if (!stamp) return {};
    marks.values.push_back(to_milliseconds(*stamp) / 1000);
  }
  return std::ranges::is_sorted(marks.values) ? marks : health::FrameMarks{};
}

/// As the options, and then the file's name, state it.
std::optional<RawFormat> stated_format(const Options& options, const std::filesystem::path& path) {
  const RawOptions& given = options.files.raw;
  const RawOptions named = options_in_name(path.filename().string());
  if (!given.size && !named.size) return std::nullopt;
  const Packing packing = given.packing.value_or(named.packing.value_or(Packing::none));
  const PixelFormat rest =
      pixel_format_named(options.camera.pixel_format)
          .value_or(PixelFormat{named.pattern.value_or(Pattern::mono),
                                named.bits.value_or(packing == Packing::none ? 8 : 16), packing});
  return RawFormat{given.size ? *given.size : *named.size, given.pattern.value_or(rest.pattern),
                   given.bits.value_or(rest.bits), given.packing.value_or(rest.packing),
                   given.stride};
}

}  // namespace

std::vector<health::FrameMarks> marks_of_files(const Options& options) {
  std::vector<health::FrameMarks> marks;
  // Both eyes in turn have no one period.
  if (options.files.split == Split::alternate) return marks;
  for (const std::string& source : frame_sources(options)) {
    try {
      marks.push_back(marks_of(source, options.files.raw));
    } catch (const Error& failure) {
      log::debug("{} has no timestamps or numbers to check: {}", source, failure.what());
      return {};
    }
  }
  if (marks.size() == max_eyes && marks[0].times && marks[1].times) {
    // A clock that is ahead is no skew.
    const auto labels = [&](std::size_t eye) {
      return FrameLabels{.count = marks[eye].values.size(), .seconds = marks[eye].values};
    };
    const double offset = match_times(labels(0), labels(1)).offset;
    for (double& time : marks[1].values) time -= offset;
  }
  return marks;
}

health::Findings explain_refusal(const Options& options, const Exception& refusal) {
  const auto* misfit = dynamic_cast<const FormatMisfitError*>(&refusal);
  if (misfit == nullptr) return {};
  for (const std::string& source : frame_sources(options)) {
    const std::vector<std::filesystem::path> paths = list_frame_files(source);
    if (misfit->subject != source &&
        std::ranges::count(paths, std::filesystem::path(misfit->subject)) == 0)
      continue;
    const InputFile file(paths.front());
    const std::optional<RawFormat> format = stated_format(options, file.name());
    if (!format) continue;
    check_format(*format, file.name());
    const std::string bytes = file.read_some(options.files.raw.offset, format->frame_bytes());
    health::Findings findings =
        health::judge_format({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
                             *format, health::FormatSource::options);
    for (health::Finding& finding : findings)
      finding.message = fmt::format("In {}, {}", file.name(), finding.message);
    return findings;
  }
  return {};
}

}  // namespace stereoscope
