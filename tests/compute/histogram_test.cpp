#include <cstring>

#include "support/frames.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

TEST(Histogram, CountsEachColourApart) {
  const Samples samples = Samples::flat({{10, 6}, Pattern::gbrg, 12}, 4095, 1000, 16);
  const Histogram histogram = count_samples(view_of(samples.bytes(), samples.format));
  EXPECT_EQ(histogram.counts[0].bins[255], 15);
  EXPECT_EQ(histogram.counts[1].bins[62], 30);
  EXPECT_EQ(histogram.peak(1), 992);
  EXPECT_EQ(histogram.mean(2), 16);
  EXPECT_EQ(histogram.clipped_share(0), 1);
  EXPECT_EQ(histogram.clipped_share(1), 0);
}

class Histograms : public OnEngine {};

TEST_P(Histograms, EqualTheCpusForEveryStorageAndPattern) {
  for (RawFormat format : every_storage()) {
    format.size = {333, 77};
    format.pattern = all_values<Pattern>().at((format.bits / 2 + static_cast<int>(format.packing)) %
                                              (is_packed(format.packing) ? 5 : 6));
    const std::string bytes = Samples::noise(format).bytes();
    StereoPipeline pipeline({.eyes = {{format}},
                             .buffer_bytes = bytes.size(),
                             .has_gl_context = has_window(),
                             .histograms = true},
                            {GetParam(), {}, Demosaic::bilinear});
    const BufferLease buffer = pipeline.pool().acquire();
    std::memcpy(buffer.data(), bytes.data(), bytes.size());
    pipeline.process({{Frame{buffer, 0, format}}});
    for (const TimePoint limit = Clock::now() + std::chrono::seconds(10);
         !pipeline.histogram(0) && Clock::now() < limit;)
      pipeline.finish_pair();
    EXPECT_TRUE(pipeline.histogram(0).value().counts ==
                count_samples(view_of(bytes, format)).counts)
        << to_string(format);
  }
}

INSTANTIATE_TEST_SUITE_P(, Histograms, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
