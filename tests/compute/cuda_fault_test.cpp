// A real fault on the GPU, in the middle of a run.
#include <nlohmann/json.hpp>
#include <thread>

#include "apps/cli/commands.hpp"
#include "support/on_engine.hpp"

#ifdef STEREOSCOPE_WITH_CUDA
#include "compute/cuda/handles.hpp"
#include "compute/cuda/histogram_kernel.hpp"
#endif
#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
#include <cuda_runtime_api.h>
#endif

namespace stereoscope::test {
namespace {

/// A kernel that reads from address zero ends the whole context.
void break_cuda() {
#ifdef STEREOSCOPE_WITH_CUDA
  static const cuda::StreamHandle stream = cuda::make_stream();
  launch_histogram({nullptr, {{64, 64}}}, nullptr, stream.get());
#endif
}

/// OpenCV takes any earlier error for a failure of its own next kernel.
void leave_a_cuda_error() {
#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
  ASSERT_EQ(cudaSetDevice(9999), cudaErrorInvalidDevice);
#endif
}

int view_until_the_fault(const std::string& recording) {
  const std::jthread saboteur([&] {
    if (eventually([&] {
          return std::filesystem::exists(recording) &&
                 std::filesystem::file_size(recording) > 8'000'000;
        }))
      break_cuda();
  });
  const std::array words{"stereoscope", "demo", "-q",       "--engine",       "cuda",
                         "--frames",    "3000", "--record", recording.c_str()};
  return run_program(static_cast<int>(words.size()), words.data());
}

TEST(CudaFault, EndsWithOneMessageAndAWholeRecording) {
  SKIP_FOR(display_problem());
  SKIP_FOR(Machine::probe(false).problem_with(EngineKind::cuda));
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  // The child runs this test again from its start, so both must work out the same name.
  const std::string recording =
      (std::filesystem::temp_directory_path() / "stereoscope cuda fault.mcap").string();
  std::filesystem::remove(recording);
  EXPECT_EXIT(std::_Exit(view_until_the_fault(recording)), testing::ExitedWithCode(1),
              "^error: CUDA could not [^\n]*illegal memory access[^\n]*\n$");
  const Outcome outcome = run_stereoscope({"info", recording, "--json"});
  EXPECT_EQ(outcome.err, "");
  EXPECT_GT(result_of(outcome).at("source").at("pairs"), 5);
  std::filesystem::remove(recording);
}

TEST(CudaFault, AFailureOfOpenCvKeepsTheOldEngine) {
  SKIP_FOR(display_problem());
  SKIP_FOR(Machine::probe(false).problem_with(EngineKind::opencv));
  const std::unique_ptr<Window> window = Window::hidden();
  // A mono frame, because finding a mosaic's code would meet the error before the first frame.
  const RawFormat format{{64, 48}, Pattern::mono};
  for (const Interop interop : all_values<Interop>()) {
    StereoPipeline pipeline({.eyes = {{format}},
                             .buffer_bytes = format.frame_bytes(),
                             .destination = Destination::textures,
                             .has_gl_context = true},
                            {EngineKind::cuda, interop});
    const auto show = [&](std::uint8_t grey) {
      const BufferLease buffer = pipeline.pool().acquire();
      std::fill_n(buffer.data(), format.frame_bytes(), grey);
      pipeline.process({{Frame{buffer, 0, format}}});
      return pipeline.read(0).at(20, 20, 1);
    };
    ASSERT_EQ(show(50), 50);
    const Mode opencv{EngineKind::opencv, interop};
    leave_a_cuda_error();
    EXPECT_THAT(error_of([&] { pipeline.reconfigure(opencv); }),
                HasSubstr("OpenCV could not process a frame"));
    EXPECT_EQ(pipeline.mode().engine, EngineKind::cuda);
    EXPECT_EQ(show(90), 90);
    pipeline.reconfigure(opencv);
    EXPECT_EQ(show(130), 130);
  }
}

#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
int grey_before_and_after_a_reset() {
  const RawFormat format{{64, 48}, Pattern::rggb};
  int sum = 0;
  for (const int grey : {20, 100}) {
    {
      StereoPipeline pipeline({.eyes = {{format}},
                               .buffer_bytes = format.frame_bytes(),
                               .destination = Destination::host},
                              {EngineKind::cuda});
      const BufferLease buffer = pipeline.pool().acquire();
      std::fill_n(buffer.data(), format.frame_bytes(), grey);
      pipeline.process({{Frame{buffer, 0, format}}});
      sum += pipeline.read(0).at(20, 20, 1);
    }
    if (cudaDeviceReset() != cudaSuccess) return 1;
  }
  return sum;
}

TEST(CudaFault, AClientMayResetTheDeviceBetweenCaptures) {
  SKIP_FOR(Machine::probe(false).problem_with(EngineKind::cuda));
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(std::_Exit(grey_before_and_after_a_reset()), testing::ExitedWithCode(120), "^$");
}
#endif

}  // namespace
}  // namespace stereoscope::test
