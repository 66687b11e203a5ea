#include <nlohmann/json.hpp>

#include "rig/health/delivery.hpp"
#include "rig/health/machine_findings.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

using health::MachineFacts;
using testing::StartsWith;

std::string text_of(const health::Findings& findings) {
  std::string text;
  for (const health::Finding& finding : findings)
    text += fmt::format("{}: {} {}", name_of(finding.code), finding.message, finding.remedy);
  return text;
}

MachineFacts sound_machine() {
  return {"NVIDIA T1", "NVIDIA T1/PCIe", false, true, true, cuda::PcieLink{16, 16, 24}};
}

TEST(HealthMachine, SaysNothingOfASoundMachineOrOfWhatItCouldNotLearn) {
  EXPECT_EQ(text_of(judge_machine(sound_machine())), "");
  EXPECT_EQ(text_of(judge_machine(MachineFacts{})), "");
}

TEST(HealthMachine, NamesEachFault) {
  MachineFacts hybrid = sound_machine();
  hybrid.gl_renderer = "Mesa Intel UHD";
  hybrid.cuda_shares_with_gl = false;
  EXPECT_THAT(text_of(judge_machine(hybrid)),
              AllOf(StartsWith("gl-on-another-gpu"), HasSubstr("Mesa Intel UHD"),
                    HasSubstr(on_linux() ? "__NV_PRIME_RENDER_OFFLOAD=1" : "High performance")));
  MachineFacts unsynced = sound_machine();
  unsynced.swaps_follow_refresh = false;
  EXPECT_THAT(text_of(judge_machine(unsynced)), StartsWith("vsync-ignored"));
  MachineFacts narrow = sound_machine();
  narrow.link = {4, 16, 3.1};
  EXPECT_THAT(
      text_of(judge_machine(narrow)),
      AllOf(StartsWith("narrow-pcie-link"), HasSubstr("4 of its 16"), HasSubstr("3.1 GB/s")));
}

TEST(HealthMachine, InfoWithNoDisplayDiagnosesNothingOfOne) {
  const nlohmann::json machine =
      result_of(run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", program(), "info", "--json"}))
          .at("machine");
  EXPECT_TRUE(machine.at("vsync_works").is_null());
  EXPECT_THAT(machine.at("findings").dump(), Not(HasSubstr("vsync")));
}

TEST(HealthDelivery, CountsACamerasLossesAndNotOurOwn) {
  health::Delivery delivery{.live = true, .drops = {{"superseded", 40}, {"unpaired", 1}}};
  EXPECT_EQ(text_of(judge_delivery(delivery, true)), "");
  delivery.drops["damaged"] = 7;
  EXPECT_THAT(text_of(judge_delivery(delivery, true)),
              AllOf(StartsWith("dropped-frames"), HasSubstr("7 damaged")));
}

TEST(HealthDelivery, SkewCountsSoonerAtAHighRate) {
  health::Delivery delivery{.live = true, .skews_ms = {-1, -1.2, 9, -0.9, -1}, .period_ms = 33};
  EXPECT_EQ(text_of(judge_delivery(delivery, true)), "");
  delivery.period_ms = 5;
  EXPECT_THAT(text_of(judge_delivery(delivery, true)),
              AllOf(StartsWith("skew"), HasSubstr("The left frame")));
}

TEST(HealthDelivery, StillsMaySkipNumbers) {
  const health::FrameMarks marks = health::marks_in({"a1", "a2", "a3", "a4", "a5", "a7", "a8"});
  health::Delivery delivery;
  add_marks(delivery, {marks, marks});
  EXPECT_EQ(text_of(judge_delivery(delivery, false)), "");
  EXPECT_THAT(text_of(judge_delivery(delivery, true)), HasSubstr("1 missing"));
}

}  // namespace
}  // namespace stereoscope::test
