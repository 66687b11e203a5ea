// The pair that the health worker corrects from.
#include "rig/health/live_health.hpp"
#include "support/grey_rig.hpp"

namespace stereoscope::test {
namespace {

TEST(HealthWorker, CorrectsFromThePairOnShowAndNotFromAnEarlierOne) {
  const Rig sound = wall_rig(0);
  Rig knocked = wall_rig(2);
  knocked.pair.index = 1;
  health::LiveHealth live(sound.setup, [] {});
  live.offer(sound.pair);
  ASSERT_TRUE(eventually([&] { return live.poll().has_value(); }));
  // An offer is declined while the worker rests.
  ASSERT_TRUE(eventually([&] { return live.offer(knocked.pair); }));
  live.correct();
  std::string said;
  ASSERT_TRUE(eventually([&] {
    if (const auto news = live.poll(); news && !news->notices.empty()) said = news->notices[0].text;
    return !said.empty();
  }));
  EXPECT_THAT(said, HasSubstr("corrected pitch"));
}

}  // namespace
}  // namespace stereoscope::test
