// The path of a GPU that shares the host's memory, forced on any GPU.
#include <cstdlib>
#include <cstring>

#include "compute/maths/remap_plan.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

class InPlace : public testing::Test {
 protected:
  void SetUp() override { SKIP_FOR(Machine::probe(false).problem_with(EngineKind::cuda)); }
  void TearDown() override { force(before_.c_str()); }

  static StereoPipeline pipeline_for(const RawFormat& format, Demosaic demosaic, bool in_place) {
    force(in_place ? "1" : "0");
    return {{.eyes = {{format}}, .buffer_bytes = format.frame_bytes() + 8, .histograms = true},
            {EngineKind::cuda, {}, demosaic}};
  }

 private:
  static void force(const char* value) { set_variable("STEREOSCOPE_READ_IN_PLACE", value); }

  std::string before_ = setting("STEREOSCOPE_READ_IN_PLACE");
};

TEST_F(InPlace, KernelsReadTheFrameWhereItLies) {
  const RawFormat format{{64, 48}, Pattern::mono};
  const auto plan = std::make_shared<RemapPlan>(identity_table(format.size), format.size);
  for (const bool in_place : {false, true}) {
    StereoPipeline pipeline = pipeline_for(format, Demosaic::malvar, in_place);
    const BufferLease buffer = pipeline.pool().acquire();
    const std::unique_ptr<Backend> backend = make_backend(EngineKind::cuda, nullptr);
    const auto engine = engine_row(EngineKind::cuda).make_engine({format, plan}, backend->queue(0));
    engine->upload(Frame{buffer, 0, format});
    EXPECT_EQ(engine->device_frame().value().data == buffer.data(), in_place);
    backend->queue(0).finish();
  }
}

TEST_F(InPlace, PicturesAndHistogramsEqualThoseOfAnUpload) {
  for (RawFormat format : every_storage()) {
    format.size = {332, 77};
    format.pattern = Pattern::grbg;
    // An odd stride and a frame in the middle of a buffer lose the alignment of an upload.
    for (const std::size_t slip : {0, 2, 4}) {
      format.padded_stride = format.row_bytes() + slip;
      const std::string bytes = Samples::noise(format).bytes();
      for (const Demosaic demosaic : all_values<Demosaic>()) {
        SCOPED_TRACE(fmt::format("{}, {}, slip {}", to_string(format), name_of(demosaic), slip));
        std::vector<Image> pictures;
        for (const bool in_place : {false, true}) {
          StereoPipeline pipeline = pipeline_for(format, demosaic, in_place);
          const BufferLease buffer = pipeline.pool().acquire();
          std::memcpy(buffer.data() + slip, bytes.data(), bytes.size());
          pipeline.process({{Frame{buffer, slip, format}}});
          pictures.push_back(pipeline.read(0));
          ASSERT_TRUE(eventually([&] {
            pipeline.finish_pair();
            return pipeline.histogram(0).has_value();
          }));
          EXPECT_TRUE(pipeline.histogram(0)->counts ==
                      count_samples(view_of(bytes, format)).counts);
        }
        EXPECT_TRUE(pictures[0].bytes == pictures[1].bytes);
      }
    }
  }
}

}  // namespace
}  // namespace stereoscope::test
