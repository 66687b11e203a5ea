#pragma once

#include <opencv2/core.hpp>

#include "support/testing.hpp"

// Videos that the ffmpeg program makes and decodes, to compare ours with.
namespace stereoscope::test {

/// Empty if the program and this build can both read video.
std::string video_problem();

class VideoFolder : public Folder {
 public:
  /// Runs a line of the shell in this folder. `ffmpeg` is quiet there, and `stereoscope` is ours.
  Outcome shell(const std::string& line);
  /// Gives what it printed. It must succeed.
  std::string output_of(const std::string& line);
  /// Of a moving scene of 128x48, at 25 frames a second. `words` end with the file's name.
  void make_video(const std::string& words, int frames = 6);

  /// FFmpeg's frames of a file, as grey or RGB. `words` come after the input.
  std::vector<cv::Mat> decoded(const std::string& file, cv::Size size = {128, 48},
                               int type = CV_8UC3, const std::string& words = "");
  /// FFmpeg's times of those, in seconds.
  std::vector<double> probed_times(const std::string& file);

  /// Of an exported folder: each pair side by side, as grey or RGB.
  [[nodiscard]] std::vector<cv::Mat> exported(const std::string& folder) const;
  /// The left eye's, from its times.csv, in seconds.
  [[nodiscard]] std::vector<double> exported_times(const std::string& folder) const;

  std::string preamble;  ///< Of each line of the shell.
};

std::vector<cv::Mat> frames_in(std::string bytes, cv::Size size, int type);
/// The largest difference of a sample. Infinite if the counts or formats differ, or there is none.
double difference(const std::vector<cv::Mat>& one, const std::vector<cv::Mat>& other);

}  // namespace stereoscope::test
