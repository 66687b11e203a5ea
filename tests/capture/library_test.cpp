// The public header, used as a program would use it.
#include <glad/gl.h>
// After GLAD.
#include <GLFW/glfw3.h>

#include <opencv2/imgcodecs.hpp>
#include <stereoscope/stereoscope.hpp>

#include "base/log.hpp"
#include "compute/gl/handles.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"

#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
#include <cuda_runtime_api.h>
#endif

namespace stereoscope::test {
namespace {

constexpr RawFormat packed{{64, 48}, Pattern::rggb, 12, Packing::pfnc, 100};

Pipeline for_packed_frames(const Settings& settings) {
  return Pipeline::for_frames({64, 48, "BayerRG12p", 100}, settings);
}

/// The left eye is this red, and the right eye as blue.
Pair push_colours(Pipeline& pipeline, int level) {
  return pipeline.push(Samples::flat(packed, level * 4095 / 255, 0, 0).bytes().data(),
                       Samples::flat(packed, 0, 0, level * 4095 / 255).bytes().data());
}

class Library : public OnEngine, public Folder {
 protected:
  [[nodiscard]] std::unique_ptr<Window> open_window() const override { return Window::hidden(); }
  [[nodiscard]] Settings settings(Output output) const {
    return {output,
            {"--engine", std::string(name_of(GetParam()))},
            has_window() ? glfwGetProcAddress : nullptr};
  }
};

TEST_P(Library, PushedFramesComeBackInHostMemory) {
  Pipeline pipeline = for_packed_frames(settings(Output::host));
  for (int level = 0; level < 250; level += 25) {
    const Pair pair = push_colours(pipeline, level);
    EXPECT_EQ(pair.index, level / 25);
    EXPECT_THAT(std::tuple(pair.left.pixels + 47 * pair.left.stride, 4),
                ElementsAre(level, 0, 0, 255));
    EXPECT_THAT(std::tuple(pair.right.pixels, 4), ElementsAre(0, 0, level, 255));
  }
}

TEST_P(Library, TexturesAreRightWhateverTheProgramsStateAndLeaveItAlone) {
  SKIP_FOR(display_problem());
  Pipeline pipeline = for_packed_frames(settings(Output::textures));
  const gl::Texture own(ImageFormat{{4, 4}});
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
  glActiveTexture(GL_TEXTURE3);
  const Pair pair = push_colours(pipeline, 200);
  const auto state = [](GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
  };
  EXPECT_EQ(state(GL_UNPACK_ROW_LENGTH), 7);
  EXPECT_EQ(state(GL_ACTIVE_TEXTURE), GL_TEXTURE3);
  EXPECT_EQ(state(GL_CURRENT_PROGRAM), 0);
  glActiveTexture(GL_TEXTURE0);
  EXPECT_EQ(state(GL_TEXTURE_BINDING_2D), own.get());
  Image image(ImageFormat{packed.size});
  glBindTexture(GL_TEXTURE_2D, pair.right.texture);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.bytes.data());
  EXPECT_EQ(image.at(63, 47, 2), 200);
}

TEST_P(Library, DeviceMemoryIsWholeOnItsStream) {
  if (!uses_cuda(GetParam())) {
    EXPECT_THAT(error_of([&] { for_packed_frames(settings(Output::device)); }),
                HasSubstr("Use cuda or opencv"));
    return;
  }
#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
  Pipeline pipeline = for_packed_frames(settings(Output::device));
  for (int level = 0; level < 255; ++level) {
    const Pair pair = push_colours(pipeline, level);
    std::array<std::uint8_t, 4> pixel{};
    ASSERT_EQ(cudaMemcpyAsync(pixel.data(), pair.right.pixels + 47 * pair.right.stride,
                              pixel.size(), cudaMemcpyDeviceToHost, pair.stream),
              cudaSuccess);
    ASSERT_EQ(cudaStreamSynchronize(pair.stream), cudaSuccess);
    ASSERT_THAT(pixel, ElementsAre(0, 0, level, 255));
  }
#endif
}

TEST_P(Library, ASourceGivesWhatExportWrites) {
  Settings wanted = settings(Output::host);
  wanted.options.insert(wanted.options.end(), {"--frames", "2", "--gamma", "1.5"});
  std::vector<std::string> words{"export", "demo", "-o", path("out")};
  words.insert(words.end(), wanted.options.begin(), wanted.options.end());
  ASSERT_EQ(run_stereoscope(words).status, 0);
  Pipeline pipeline = Pipeline::open({"demo"}, wanted);
  std::size_t count = 0;
  for (; const std::optional<Pair> pair = pipeline.next(std::chrono::milliseconds::max());
       ++count) {
    cv::Mat ours;
    cv::Mat theirs;
    cv::extractChannel(cv::Mat(pair->right.height, pair->right.width, CV_8UC4, pair->right.pixels,
                               pair->right.stride),
                       ours, 0);
    cv::extractChannel(cv::imread(path(fmt::format("out/right_{:06}.png", pair->index))), theirs,
                       2);
    EXPECT_EQ(cv::norm(ours, theirs), 0);
  }
  EXPECT_EQ(count, 2);
  EXPECT_TRUE(pipeline.finished());
}

INSTANTIATE_TEST_SUITE_P(, Library, every_engine(), testing::PrintToStringParamName());

TEST(LibraryOptions, ThoseOfTheWindowChangeNothing) {
  Pipeline pipeline = for_packed_frames({.options = {"--show", "mosaic"}});
  EXPECT_THAT(std::tuple(push_colours(pipeline, 200).left.pixels, 4), ElementsAre(200, 0, 0, 255));
}

TEST(LibraryOptions, SplitAndStrideDescribePushedFrames) {
  // Rows of 32 left pixels, 32 right ones and 8 of padding.
  const std::string frame = Samples::of({{72, 16}}, [](int x, int) {
                              return x < 32 ? 10 : x < 64 ? 20 : 255;
                            }).bytes();
  Pipeline pipeline = Pipeline::for_frames(
      {64, 16, "Mono8"}, {.options = {"--split", "side-by-side", "--stride", "72"}});
  for (const void* right : std::array<const void*, 2>{nullptr, frame.data()}) {
    const Pair pair = pipeline.push(frame.data(), right);
    for (const auto& [eye, grey] : {std::pair{pair.left, 10}, {pair.right, 20}}) {
      ASSERT_EQ(eye.width, 32);
      const cv::Mat picture(16, 32, CV_8UC4, eye.pixels, eye.stride);
      EXPECT_EQ(cv::norm(picture, cv::Mat(16, 32, CV_8UC4, cv::Scalar(grey, grey, grey, 255))), 0);
    }
  }
  EXPECT_THAT(error_of([&] { pipeline.push(frame.data(), &frame[1]); }), HasSubstr("--split"));
}

TEST(LibraryOptions, OneThatContradictsThePushedFramesIsNamed) {
  const auto log_for = [](const std::vector<std::string>& words) {
    return log_of([&] { Pipeline::for_frames({16, 8, "Mono8", 16}, {.options = words}); });
  };
  EXPECT_THAT(log_for({"--stride", "32", "--offset", "4"}),
              AllOf(HasSubstr("--stride has no effect"), HasSubstr("--offset has no effect")));
  EXPECT_THAT(log_for({"--stride", "16", "--size", "16x8"}), Not(HasSubstr("no effect")));
}

TEST(LibraryOptions, AConfigsStrideDoesNotLeadPastThePushedFrames) {
  Folder folder;
  const Settings settings{.options = {"--config", folder.write("c.toml", "stride = 4096")}};
  std::optional<Pipeline> pipeline;
  EXPECT_THAT(log_of([&] {
                pipeline = Pipeline::for_frames({8, 8, "Mono8"}, settings);
              }),
              HasSubstr("stride has no effect"));
  const std::string frame(64, 'A');
  EXPECT_EQ(pipeline->push(frame.data(), frame.data()).left.pixels[4 * 63], 'A');
}

TEST(LibraryOptions, QuietIsForOnePipelineAlone) {
  const auto log_with = [](const std::vector<std::string>& words) {
    return log_of([&] { Pipeline::open({"demo"}, {.options = words}); });
  };
  EXPECT_THAT(log_with({"-q", "--stride", "4"}),
              AllOf(HasSubstr("warning"), Not(HasSubstr("info"))));
  EXPECT_THAT(log_of([] { log::info("still here"); }), HasSubstr("still here"));
}

TEST(LibraryMisuse, NamesCauseAndRemedy) {
  EXPECT_THAT(error_of([] { Pipeline::for_frames({64, 48, "Bayer"}); }), HasSubstr("BayerRG12p"));
  EXPECT_THAT(error_of([] {
                Pipeline::for_frames({64, 48, "Mono8", 10});
              }),
              HasSubstr("the frame layout"));
  EXPECT_THAT(error_of([] { for_packed_frames({Output::textures}); }), HasSubstr("gl_loader"));
  EXPECT_THAT(error_of([] {
                for_packed_frames({.options = {"--gama", "2"}});
              }),
              HasSubstr("--gama"));
  EXPECT_THAT(error_of([] { for_packed_frames({.options = {"--help"}}); }), HasSubstr("--help"));
  EXPECT_THAT(error_of([] { for_packed_frames({}).next(); }), HasSubstr("Call push"));
  EXPECT_THAT(error_of([] { for_packed_frames({}).push(nullptr, nullptr); }),
              HasSubstr("both eyes"));
  EXPECT_THAT(error_of([] { Pipeline::open({}); }), HasSubstr("no source"));
}

}  // namespace
}  // namespace stereoscope::test
