#include "compute/pipeline/disparity_search.hpp"

#include "compute/pipeline/machine.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

/// A side-by-side rig whose infinity lies at this disparity.
StereoGeometry rig_with_infinity_at(double disparity) {
  return {.rectified = true,
          .p2 = {{300, 0, -disparity, -30, 0, 300, 0, 0, 0, 0, 1, 0}},
          .q = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 300, 0, 0, 10, -10 * disparity}}};
}

TEST(SearchRange, HoldsAMovingSceneWithFewChanges) {
  DisparitySearch search(rig_with_infinity_at(0), {});
  int changes = 0;
  for (int pair = 0; pair < 400; ++pair) {
    // Something comes near and goes away again, and the figures jitter.
    const DisparityRange scene{pair % 3, 20 + std::min(pair, 400 - pair) + pair % 5};
    const DisparityRange before = search.range();
    search.follow(scene);
    const DisparityRange now = search.range();
    changes += now == before ? 0 : 1;
    EXPECT_LE(now.least, scene.least);
    EXPECT_GE(now.least + now.count, scene.least + scene.count);
    EXPECT_LE(now.count, 2 * scene.count + 16);
  }
  EXPECT_LT(changes, 30);
  EXPECT_THAT(log_of([&] {
                search.follow({100, DisparityRange::most_count});
              }),
              HasSubstr("more than the 512"));
  EXPECT_EQ(search.range(), (DisparityRange{100, DisparityRange::most_count}));
}

TEST(SearchRange, EndsJustBeyondInfinity) {
  DisparitySearch search(rig_with_infinity_at(-20), {});
  search.follow({-200, 300});
  EXPECT_EQ(search.range(), (DisparityRange{-28, 128}));
  search.follow({-200, 64});
  EXPECT_EQ(search.range(), (DisparityRange{-28, 128}));
}

TEST(SearchRange, KeepsAGivenRangeAndWarnsIfItIsTooShort) {
  DisparitySearch search({}, 32);
  EXPECT_THAT(log_of([&] { search.judge({10, 20, 60}); }), HasSubstr("Raise --disparities"));
  search.follow({0, 96});
  EXPECT_EQ(search.range(), (DisparityRange{0, 32}));
  EXPECT_FALSE(search.wants_to_look());
}

TEST(SearchRange, TellsOfExchangedEyes) {
  const auto error_for = [](const StereoGeometry& geometry, std::optional<int> count) {
    return error_of([&] { DisparitySearch(geometry, count).judge({-40, -20, -8}); });
  };
  EXPECT_THAT(error_for(rig_with_infinity_at(0), {}), HasSubstr("exchanged"));
  EXPECT_THAT(error_for({}, 64), HasSubstr("exchanged"));
  EXPECT_THAT(error_for(rig_with_infinity_at(-30), {}), HasSubstr("exchanged"));
  // These may be converging cameras, whose disparities are right as they are.
  for (const StereoGeometry& geometry : {StereoGeometry{}, rig_with_infinity_at(-50)})
    EXPECT_THAT(log_of([&] { EXPECT_EQ(error_for(geometry, {}), "no error"); }),
                HasSubstr("exchanged"));
  DisparitySearch distant(rig_with_infinity_at(0), {});
  EXPECT_EQ(log_of([&] { distant.judge({-3, -1, 4}); }), "");
}

TEST(DepthEngine, IsCudaWhereThatWorks) {
  const Machine machine{{.name = "some GPU"},
                        ContextInfo{.version = "4.6 NVIDIA", .compute = true}};
  EXPECT_EQ(machine.candidates({}, Destination::textures, false).front().engine, EngineKind::gl);
  EXPECT_EQ(machine.candidates({}, Destination::textures, true).front().engine, EngineKind::cuda);
}

}  // namespace
}  // namespace stereoscope::test
