#include "support/videos.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "base/text.hpp"
#include "io/video/libraries.hpp"

namespace stereoscope::test {

std::string video_problem() {
  static const bool has_program = run({"ffmpeg", "-version"}).status == 0;
  return has_program ? why_unusable(OptionalPart::ffmpeg) : "there is no ffmpeg";
}

Outcome VideoFolder::shell(const std::string& line) {
  return run({"bash", "-c",
              R"(cd "$0"; ours=$1; set -o pipefail
                 stereoscope() { env -u DISPLAY "$ours" "$@"; }
                 ffmpeg() { command ffmpeg -nostdin -loglevel error -y "$@"; }
                 )" +
                  preamble + line,
              path(), program()});
}

std::string VideoFolder::output_of(const std::string& line) {
  const Outcome outcome = shell(line);
  EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.err;
  return outcome.out;
}

void VideoFolder::make_video(const std::string& words, int frames) {
  output_of(fmt::format("ffmpeg -f lavfi -i testsrc2=s=128x48:r=25:d={},hue=h=n*23 {}",
                        frames / 25.0, words));
}

std::vector<cv::Mat> VideoFolder::decoded(const std::string& file, cv::Size size, int type,
                                          const std::string& words) {
  const std::map<int, std::string> formats{
      {CV_8UC1, "gray"}, {CV_16UC1, "gray16le"}, {CV_8UC3, "rgb24"}, {CV_16UC3, "rgb48le"}};
  return frames_in(output_of(fmt::format("ffmpeg -i {} {} -vsync 0 -f rawvideo -pix_fmt {} -", file,
                                         words, formats.at(type))),
                   size, type);
}

std::vector<double> VideoFolder::probed_times(const std::string& file) {
  const std::string lines = output_of(
      "ffprobe -v error -select_streams v:0 -show_entries frame=best_effort_timestamp_time -of "
      "csv=p=0 " +
      file);
  std::vector<double> times;
  for (const std::string_view word : split(lines, ",\n")) {
    if (const std::optional<double> time = parse_number<double>(word)) times.push_back(*time);
  }
  return times;
}

std::vector<cv::Mat> VideoFolder::exported(const std::string& folder) const {
  std::set<std::string> lefts;
  for (const auto& entry : std::filesystem::directory_iterator(path(folder))) {
    if (entry.path().filename().string().starts_with("left_"))
      lefts.insert(entry.path().generic_string());
  }
  std::vector<cv::Mat> pairs;
  for (const std::string& left : lefts) {
    cv::Mat pair = cv::imread(left, cv::IMREAD_UNCHANGED);
    if (const std::string right = replaced(left, "/left_", "/right_");
        std::filesystem::exists(right))
      cv::hconcat(pair, cv::imread(right, cv::IMREAD_UNCHANGED), pair);
    if (pair.channels() == 3) cv::cvtColor(pair, pair, cv::COLOR_BGR2RGB);
    pairs.push_back(pair);
  }
  return pairs;
}

std::vector<double> VideoFolder::exported_times(const std::string& folder) const {
  const std::string table = read_file(path(folder + "/times.csv"));
  std::vector<double> times;
  for (const std::string_view row : split(table, "\n")) {
    if (const std::optional<double> time = parse_number<double>(split(row, ",").at(3)))
      times.push_back(*time / 1e9);
  }
  return times;
}

std::vector<cv::Mat> frames_in(std::string bytes, cv::Size size, int type) {
  std::vector<cv::Mat> frames;
  const std::size_t step = static_cast<std::size_t>(size.area()) * CV_ELEM_SIZE(type);
  for (std::size_t at = 0; at + step <= bytes.size(); at += step)
    frames.push_back(cv::Mat(size, type, &bytes[at]).clone());
  return frames;
}

double difference(const std::vector<cv::Mat>& one, const std::vector<cv::Mat>& other) {
  constexpr double unlike = std::numeric_limits<double>::infinity();
  if (one.empty() || one.size() != other.size()) return unlike;
  double largest = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (one[i].size() != other[i].size() || one[i].type() != other[i].type()) return unlike;
    largest = std::max(largest, cv::norm(one[i], other[i], cv::NORM_INF));
  }
  return largest;
}

}  // namespace stereoscope::test
