// Depth from the library, on walls at known distances.
#include <glad/gl.h>
// After GLAD.
#include <GLFW/glfw3.h>

#include <stereoscope/capture.hpp>

#include "support/on_engine.hpp"
#include "support/walls.hpp"

#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
#include <cuda_runtime_api.h>
#endif

namespace stereoscope::test {
namespace {

/// One value of a map, wherever that is.
template <typename Value>
Value value_in(const StereoPair& pair, const Value* map, int index) {
  if (pair.stream == nullptr) return map[index];
  Value value{};
#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
  auto* stream = static_cast<cudaStream_t>(pair.stream);
  EXPECT_EQ(cudaMemcpyAsync(&value, map + index, sizeof value, cudaMemcpyDeviceToHost, stream),
            cudaSuccess);
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
#endif
  return value;
}

class LibraryDepth : public OnEngine, public Folder {
 protected:
  /// Pixel 190, 85 of the left picture.
  static constexpr int spot = 85 * 320 + 190;

  [[nodiscard]] std::unique_ptr<Window> open_window() const override { return Window::hidden(); }

  StereoCapture open(const std::string& rig, DepthOutput output,
                     std::vector<std::string> words = {},
                     Destination destination = Destination::host) {
    if (!rig.empty()) words.insert(words.end(), {"--calib", write("rig.yml", rig)});
    Options options = parse_options(words);
    options.mode.engine = GetParam();
    return {{{wall_size.width, wall_size.height}, "Mono8"},
            options,
            {.destination = destination,
             .gl_loader = has_window() ? glfwGetProcAddress : nullptr,
             .depth = output}};
  }

  static StereoPair push_wall(StereoCapture& capture, int disparity, bool vertical = false) {
    const auto [left, right] = wall_pair(disparity, vertical);
    return capture.push(left.data, right.data);
  }

  static void expect_wall(const StereoPair& pair, int disparity, double metres) {
    EXPECT_NEAR(value_in(pair, pair.depth.disparity, spot), disparity, 0.25);
    EXPECT_GT(value_in(pair, pair.depth.confidence, spot), 0);
    EXPECT_NEAR(value_in(pair, pair.depth.metres, spot), metres, 0.025 * metres);
    const std::array ray{30 / wall_focal_length, -15 / wall_focal_length, 1.0};
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(value_in(pair, pair.depth.points, 3 * spot + axis),
                  ray.at(axis) * value_in(pair, pair.depth.metres, spot), 1e-4 * metres);
    }
  }
};

TEST_P(LibraryDepth, IsALeaseInEveryDestination) {
  std::vector destinations{Destination::host};
  if (has_window()) destinations.push_back(Destination::textures);
  if (uses_cuda(GetParam())) destinations.push_back(Destination::device);
  for (const Destination destination : destinations) {
    SCOPED_TRACE(static_cast<int>(destination));
    std::optional capture =
        open(wall_rig({10, 0}), DepthOutput::points, {"--unit", "cm"}, destination);
    const StereoPair first = push_wall(*capture, 10);
    const float* second_memory = push_wall(*capture, 15).depth.disparity;
    const StereoPair third = push_wall(*capture, 20);
    EXPECT_EQ(third.depth.disparity, second_memory);
    EXPECT_EQ(first.stream != nullptr, destination == Destination::device);
    capture.reset();
    expect_wall(first, 10, 3);
    expect_wall(third, 20, 1.5);
    // The right eye does not see the first columns.
    EXPECT_TRUE(std::isinf(value_in(third, third.depth.metres, 85 * 320 + 2)));
    EXPECT_TRUE(std::isnan(value_in(third, third.depth.points, 3 * (85 * 320 + 2))));
  }
}

TEST_P(LibraryDepth, ServesARigOfAnyShape) {
  struct Case {
    cv::Point2d position;
    double offset;
    int disparity;
  };
  for (const auto& [position, offset, disparity] :
       {Case{{-0.1, 0}, 0, -15}, {{0, 0.1}, 0, 15}, {{0, -0.1}, 0, -15}, {{0.1, 0}, 10, 5}}) {
    for (const char* more : {"--depth=16", "--disparities=32"}) {
      SCOPED_TRACE(fmt::format("{}, {} {}", position.x, position.y, more));
      StereoCapture capture =
          open(wall_rig(position, offset), DepthOutput::points, {"--unit=m", more});
      expect_wall(push_wall(capture, disparity, position.y != 0), disparity, 2);
    }
  }
}

TEST_P(LibraryDepth, FollowsTheSceneAndTheCalibration) {
  StereoCapture capture = open(wall_rig({0.1, 0}), DepthOutput::points, {"--unit=m"});
  for (const int disparity : {10, 75, 12})
    expect_wall(push_wall(capture, disparity), disparity, 30.0 / disparity);
  Options options = capture.options();
  options.calibration.calib = {write("wider.yml", wall_rig({0.2, 0}))};
  capture.set_options(options);
  expect_wall(push_wall(capture, 12), 12, 5);

  options.mode.rectify = false;
  EXPECT_THAT(error_of([&] { capture.set_options(options); }), HasSubstr("--no-rectify"));
  expect_wall(push_wall(capture, 12), 12, 5);
  const StereoPair beyond_infinity = push_wall(capture, -3);
  EXPECT_NEAR(beyond_infinity.depth.disparity[spot], -3, 0.25);
  EXPECT_TRUE(std::isinf(beyond_infinity.depth.metres[spot]));
}

TEST_P(LibraryDepth, TakesAPairWithoutACalibrationAsRectified) {
  for (const bool vertical : {false, true}) {
    StereoCapture capture = open("", DepthOutput::disparity);
    const StereoPair pair = push_wall(capture, 14, vertical);
    EXPECT_NEAR(pair.depth.disparity[spot], 14, 0.25);
    EXPECT_EQ(pair.depth.metres, nullptr);
    EXPECT_EQ(pair.depth.points, nullptr);
  }
  StereoCapture plain = open("", DepthOutput::none);
  EXPECT_EQ(push_wall(plain, 14).depth.disparity, nullptr);
}

TEST_P(LibraryDepth, NeverGuessesMetres) {
  EXPECT_THAT(error_of([&] { open("", DepthOutput::metres); }), HasSubstr("--calib"));
  EXPECT_THAT(error_of([&] {
                open(wall_rig({0.1, 0}), DepthOutput::metres);
              }),
              HasSubstr("--unit"));
  EXPECT_THAT(error_of([&] { open("", DepthOutput::disparity, {}, Destination::none); }),
              HasSubstr("destination"));
}

INSTANTIATE_TEST_SUITE_P(, LibraryDepth, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
