#pragma once

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <set>

#include "support/checking.hpp"
#include "support/recordings.hpp"
#include "support/testing.hpp"
#include "support/walls.hpp"

// Runs `stereoscope depth`, and reads its files with OpenCV and plyfile.
namespace stereoscope::test {

inline std::string plyfile_problem() {
  return setting("STEREOSCOPE_PEER_PYTHON").empty()
             ? "STEREOSCOPE_PEER_PYTHON names no Python with plyfile; scripts/test sets it"
             : "";
}

class DepthCommand : public testing::Test, public Folder {
 protected:
  /// left0.png, right0.png and so on.
  void write_walls(const std::vector<int>& disparities) {
    for (std::size_t pair = 0; pair < disparities.size(); ++pair) {
      const auto [left, right] = wall_pair(disparities[pair]);
      cv::imwrite(path(fmt::format("left{}.png", pair)), left);
      cv::imwrite(path(fmt::format("right{}.png", pair)), right);
    }
    write("rig.yml", wall_rig({0.1, 0}));
  }

  Outcome run_here(Words words) {
    words.insert(words.begin(), {"env", "-C", path(), program()});
    return run(words);
  }
  /// Into a new folder "out".
  Outcome depth_of(Words words) {
    std::filesystem::remove_all(path("out"));
    words.insert(words.begin(), {"depth", "-o", "out", "--json"});
    return run_here(words);
  }
  Outcome depth_of_walls(Words words) {
    words.insert(words.begin(), {"left*.png", "right*.png"});
    return depth_of(words);
  }

  [[nodiscard]] std::set<std::string> written() const {
    std::set<std::string> names;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(path("out"), absent))
      names.insert(entry.path().filename().string());
    return names;
  }
  [[nodiscard]] cv::Mat picture(const std::string& name) const {
    return cv::imread(path("out/" + name), cv::IMREAD_UNCHANGED);
  }
  /// x, y, z, red, green and blue.
  [[nodiscard]] std::vector<cv::Vec6f> cloud(int pair) const {
    const Outcome outcome =
        run({setting("STEREOSCOPE_PEER_PYTHON"), in_tests("peers/read_cloud.py"),
             path(fmt::format("out/cloud_{:06}.ply", pair)), path("floats")});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const std::string floats = read_file(path("floats"));
    std::vector<cv::Vec6f> points(floats.size() / sizeof(cv::Vec6f));
    std::ranges::copy(floats, reinterpret_cast<char*>(points.data()));
    return points;
  }
  template <int Rows>
  [[nodiscard]] cv::Matx<double, Rows, 4> matrix(const std::string& name) const {
    const auto rows = nlohmann::json::parse(read_file(path("out/geometry.json")))["geometry"][name];
    cv::Matx<double, Rows, 4> values;
    for (int i = 0; i < 4 * Rows; ++i) values(i / 4, i % 4) = rows.at(i / 4).at(i % 4);
    return values;
  }
};

}  // namespace stereoscope::test
