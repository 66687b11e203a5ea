// Leases, and the changes that a pipeline goes through, on every engine and route.
#include <thread>

#include "compute/gl/handles.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"

#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
#include "compute/cuda/handles.hpp"
#include "compute/opencv/cuda_runtime.hpp"
#endif

namespace stereoscope::test {
namespace {

using Lease = std::shared_ptr<const PairOutput>;

class Pipelines : public OnEngine {
 protected:
  static constexpr Size frame_size{96, 40};
  static constexpr Size table_size{50, 20};

  [[nodiscard]] std::unique_ptr<Window> open_window() const override { return Window::hidden(); }

  [[nodiscard]] PipelineSetup setup_for(Destination destination, Size size = frame_size,
                                        const std::optional<RemapTable>& table = {}) const {
    const EyeSetup eye{{size, Pattern::mono}, {}, table};
    return {.eyes = {eye, eye},
            .buffer_bytes = max_eyes * size.area(),
            .destination = destination,
            .has_gl_context = has_window()};
  }

  void on_every_route(const std::function<void(Destination, const ModeRequest&)>& check) const {
    const auto on = [&](Destination destination, std::string_view name, Interop interop) {
      SCOPED_TRACE(fmt::format("{} by {}", name, name_of(interop)));
      check(destination, {GetParam(), interop});
    };
    on(Destination::host, "host", Interop::host);
    if (uses_cuda(GetParam())) on(Destination::device, "device", Interop::host);
    for (const Interop interop : all_values<Interop>()) {
      if (has_window() && (uses_cuda(GetParam()) || interop == Interop::host))
        on(Destination::textures, "textures", interop);
    }
  }

  /// The right eye is one level brighter.
  static Lease show(StereoPipeline& pipeline, int grey) {
    const BufferLease buffer = pipeline.pool().acquire();
    FramePair pair;
    for (std::size_t eye = 0; eye < pipeline.eyes(); ++eye) {
      const std::size_t bytes = pipeline.format(eye).frame_bytes();
      std::fill_n(buffer.data() + eye * bytes, bytes, static_cast<std::uint8_t>(grey + eye));
      pair.eyes.at(eye) = {buffer, eye * bytes, pipeline.format(eye)};
    }
    pipeline.process(pair);
    pipeline.finish_pair();
    return pipeline.lease();
  }

  /// As a client would read it.
  static Image fetch(const PairOutput& output, std::size_t eye) {
    const EyeOutput& picture = output.eyes.at(eye);
    if (picture.texture != 0) return gl::read(picture);
    Image image(picture.format);
#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
    if (auto* stream = static_cast<cudaStream_t>(output.stream)) {
      cuda::check(cudaMemcpyAsync(image.bytes.data(), picture.pixels, image.bytes.size(),
                                  cudaMemcpyDeviceToHost, stream),
                  "fetch");
      cuda::check(cudaStreamSynchronize(stream), "fetch");
      return image;
    }
#endif
    std::copy_n(picture.pixels, image.bytes.size(), image.bytes.begin());
    return image;
  }

  static void expect_grey(const Lease& lease, int grey, Size size = frame_size) {
    ASSERT_NE(lease, nullptr);
    for (int eye = 0; eye < 2; ++eye) {
      const Image image = fetch(*lease, eye);
      ASSERT_EQ(image.format.size, size);
      EXPECT_EQ(image.at(0, 0, 0), grey + eye);
      EXPECT_EQ(image.at(size.width - 1, size.height - 1, 2), grey + eye);
    }
  }

  static auto place_of(const Lease& lease) {
    return std::pair(static_cast<const void*>(lease->eyes[1].pixels), lease->eyes[1].texture);
  }
};

TEST_P(Pipelines, LeasesKeepTheirPixelsThroughEveryChange) {
  on_every_route([&](Destination destination, const ModeRequest& request) {
    std::optional<StereoPipeline> pipeline(std::in_place, setup_for(destination), request);
    EXPECT_EQ(pipeline->lease(), nullptr);
    const Lease first = show(*pipeline, 10);
    const Lease second = show(*pipeline, 20);
    pipeline->set_colour({.white = 85});
    const Lease tripled = pipeline->lease();
    pipeline->set_colour({.white = 51});
    EXPECT_EQ(pipeline->read(0).at(5, 5, 1), 100);
    pipeline->set_colour({});
    pipeline->set_tables({identity_table(table_size), identity_table(table_size)});
    const Lease cropped = pipeline->lease();
    pipeline->reshape(setup_for(destination, {32, 16}));
    EXPECT_EQ(pipeline->lease(), nullptr);
    const Lease small = show(*pipeline, 30);
    show(*pipeline, 40);
    EXPECT_EQ(small->stream, first->stream);
    EXPECT_EQ(first->stream != nullptr, destination == Destination::device);
    pipeline.reset();

    expect_grey(first, 10);
    expect_grey(second, 20);
    EXPECT_EQ(fetch(*tripled, 0).at(5, 5, 1), 60);
    expect_grey(cropped, 20, table_size);
    expect_grey(small, 30, {32, 16});
  });
}

TEST_P(Pipelines, EveryRouteGivesTheSamePixels) {
  for (const int depth : {8, 16}) {
    const Samples samples = Samples::noise({{331, 270}, Pattern::grbg});
    std::optional<Image> first;
    on_every_route([&](Destination destination, const ModeRequest& request) {
      StereoPipeline pipeline({.eyes = {{samples.format}},
                               .buffer_bytes = samples.format.frame_bytes(),
                               .destination = destination,
                               .has_gl_context = has_window(),
                               .depth = depth},
                              request);
      ASSERT_EQ(pipeline.mode().interop, request.interop);
      const BufferLease buffer = pipeline.pool().acquire();
      std::ranges::copy(samples.bytes(), buffer.data());
      pipeline.process({{Frame{buffer, 0, samples.format}}});
      const Image image = pipeline.read(0);
      if (!first) first = image;
      EXPECT_TRUE(image.bytes == first->bytes) << depth << " bits";
    });
  }
}

TEST_P(Pipelines, AnOutputIsReusedWhenItsLastLeaseGoes) {
  on_every_route([&](Destination destination, const ModeRequest& request) {
    StereoPipeline pipeline(setup_for(destination), request);
    const auto place = place_of(show(pipeline, 10));
    EXPECT_EQ(place_of(show(pipeline, 20)), place);

    Lease held = show(pipeline, 30);
    pipeline.lease().reset();
    const Lease other = show(pipeline, 40);
    EXPECT_NE(place_of(other), place);
    expect_grey(held, 30);
    held.reset();
    held = show(pipeline, 50);
    EXPECT_EQ(place_of(held), place);
    expect_grey(held, 50);
    expect_grey(other, 40);
  });
}

TEST_P(Pipelines, MemoryIsReleasedOnAnyThread) {
  on_every_route([&](Destination destination, const ModeRequest& request) {
    if (destination == Destination::textures) return;
    std::optional<StereoPipeline> pipeline(std::in_place, setup_for(destination), request);
    const auto use = [](Lease lease, int grey) { expect_grey(std::exchange(lease, {}), grey); };
    std::vector<std::jthread> clients;
    for (int grey = 0; grey < 40; grey += 2) clients.emplace_back(use, show(*pipeline, grey), grey);
    Lease last = show(*pipeline, 99);
    pipeline.reset();
    clients.emplace_back(use, std::move(last), 99);
    clients.clear();
  });
}

TEST_P(Pipelines, DeviceWorkEndsBeforeItsPixelsAreReplacedOrFreed) {
  if (!uses_cuda(GetParam())) {
    EXPECT_THAT(error_of([&] { StereoPipeline(setup_for(Destination::device), {GetParam()}); }),
                HasSubstr("Use cuda or opencv"));
    return;
  }
#ifdef STEREOSCOPE_WITH_CUDA_RUNTIME
  const cuda::PinnedMemory seen = cuda::allocate_pinned(1);
  const auto read_slowly = [&](const Lease& lease) {
    auto* stream = static_cast<cudaStream_t>(lease->stream);
    const auto dawdle = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
    cuda::check(cudaLaunchHostFunc(stream, dawdle, nullptr), "wait");
    cuda::check(
        cudaMemcpyAsync(seen.get(), lease->eyes[1].pixels, 1, cudaMemcpyDeviceToHost, stream),
        "fetch");
  };
  std::optional<StereoPipeline> pipeline(std::in_place, setup_for(Destination::device),
                                         ModeRequest{GetParam()});
  read_slowly(show(*pipeline, 10));
  Lease next = show(*pipeline, 20);
  expect_grey(next, 20);
  EXPECT_EQ(*seen.get(), 11);

  pipeline->select({EngineKind::cuda});
  EXPECT_EQ(pipeline->lease()->stream, next->stream);
  pipeline.reset();
  read_slowly(next);
  next.reset();
  EXPECT_EQ(*seen.get(), 21);
#endif
}

TEST_P(Pipelines, AFailedReshapeChangesNothing) {
  on_every_route([&](Destination destination, const ModeRequest& request) {
    StereoPipeline pipeline(setup_for(destination, frame_size, identity_table(table_size)),
                            request);
    const FramePool* pool = &pipeline.pool();
    show(pipeline, 10);
    PipelineSetup too_bright = setup_for(destination, {32, 16});
    too_bright.colour.white = 1000;
    EXPECT_THAT(error_of([&] { pipeline.reshape(too_bright); }), HasSubstr("--white"));
    if (has_window()) {
      const PipelineSetup too_wide =
          setup_for(Destination::textures, {32, 16}, RemapTable({70000, 4}));
      EXPECT_THAT(error_of([&] { pipeline.reshape(too_wide); }), HasSubstr("larger than"));
    }

    EXPECT_EQ(&pipeline.pool(), pool);
    EXPECT_EQ(pipeline.format(0).size, frame_size);
    expect_grey(pipeline.lease(), 10, table_size);
    pipeline.set_histograms(true);
    expect_grey(pipeline.lease(), 10, table_size);
    expect_grey(show(pipeline, 20), 20, table_size);
    pipeline.reshape(setup_for(destination, {32, 16}));
    expect_grey(show(pipeline, 30), 30, {32, 16});
  });
}

TEST_P(Pipelines, ALateCalibrationFollowsTheWishToRectify) {
  const RemapTable table = identity_table(table_size);
  for (const bool wish : {true, false}) {
    for (const bool by_reshape : {true, false}) {
      StereoPipeline pipeline(setup_for(Destination::host),
                              {.engine = GetParam(), .rectify = wish});
      // Its mode says "not rectified", which is no change of wish.
      pipeline.reconfigure(pipeline.mode());
      EXPECT_FALSE(pipeline.calibrated());
      if (by_reshape) {
        pipeline.reshape(setup_for(Destination::host, frame_size, table));
      } else {
        pipeline.set_tables({table, table});
      }
      EXPECT_TRUE(pipeline.calibrated());
      expect_grey(show(pipeline, 10), 10, wish ? table_size : frame_size);

      Mode mode = pipeline.mode();
      mode.rectify = !wish;
      pipeline.reconfigure(mode);
      pipeline.reshape(setup_for(Destination::host));
      pipeline.reshape(setup_for(Destination::host, frame_size, table));
      expect_grey(show(pipeline, 20), 20, wish ? frame_size : table_size);
    }
  }
}

TEST_P(Pipelines, SelectTakesARequestOrChangesNothing) {
  StereoPipeline pipeline(setup_for(Destination::host, frame_size, identity_table(table_size)),
                          {EngineKind::cpu});
  show(pipeline, 10);
  pipeline.select({GetParam(), {}, Demosaic::bilinear, false});
  const Mode mode = pipeline.mode();
  EXPECT_EQ(mode.engine, GetParam());
  EXPECT_EQ(mode.demosaic, Demosaic::bilinear);
  expect_grey(pipeline.lease(), 10);

  EXPECT_THAT(error_of([&] {
                pipeline.select({EngineKind::opencv, {}, Demosaic::directional});
              }),
              HasSubstr("the opencv engine"));
  EXPECT_EQ(pipeline.mode(), mode);
  expect_grey(show(pipeline, 20), 20);
}

INSTANTIATE_TEST_SUITE_P(, Pipelines, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
