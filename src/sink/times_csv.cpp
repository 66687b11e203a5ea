#include "sink/times_csv.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "os/files.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view header = "index,time_ns,left_id,left_time_ns,right_id,right_time_ns\n";

fs::path path_in(const Options& options) { return options.output / "times.csv"; }

bool may_replace(const Options& options) {
  std::error_code absent;
  return options.overwrite && fs::is_regular_file(path_in(options), absent) &&
         InputFile(path_in(options)).read_some(0, header.size()) == header;
}

}  // namespace

TimesCsv::TimesCsv(const Options& options)
    : file_(path_in(options), may_replace(options) ? IfExists::replace : IfExists::number) {
  file_.append({&header, 1});
}

void TimesCsv::add(const StereoPair& pair) {
  std::string row =
      fmt::format("{},{}", pair.index, pair.time_ns ? std::to_string(*pair.time_ns) : "");
  for (const EyeImage& eye : {pair.left, pair.right})
    row += eye.size.width > 0 ? fmt::format(",{},{}", eye.id, eye.time_ns) : ",,";
  // Published with the first row, so that an export that is cut short has its times too.
  const fs::path wanted = file_.path();
  file_.write_whole(row + '\n');
  if (file_.path() != wanted)
    log::warn("{} is already there, so the times go to {}", wanted.string(), file_.path().string());
}

void TimesCsv::remove_earlier(const Options& options) {
  std::error_code failure;
  if (may_replace(options) && !fs::remove(path_in(options), failure)) {
    throw Error(
        {ErrorKind::output},
        "cannot remove {}, which has another source's times: {}. Export to an empty folder.",
        path_in(options).string(), failure.message());
  }
}

}  // namespace stereoscope
