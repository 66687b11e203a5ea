#include <map>

#include "base/optional_parts.hpp"
#include "io/dds/ros_environment.hpp"
#include "io/dds/ros_node.hpp"
#include "source/live/stamp_pairer.hpp"
#include "support/recordings.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

/// Each test is a function of tests/peers/ros_live.py.
class Rclpy : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_FOR(why_missing(OptionalPart::fastdds));
    SKIP_FOR(setting("STEREOSCOPE_PRIVATE_NETWORK").empty()
                 ? "ROS's discovery broadcasts, so it runs only in tests/in-private-network"
                 : "");
    SKIP_FOR(python_.empty() ? "STEREOSCOPE_ROS_PYTHON names no Python with rclpy" : "");
  }
  void check(const std::string& name) {
    const Outcome outcome =
        run({python_, "-B", in_tests("peers/ros_live.py"), program(), folder_.path(), name});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

 private:
  std::string python_ = setting("STEREOSCOPE_ROS_PYTHON");
  Folder folder_;
};

TEST_F(Rclpy, GetsWhatOurFilesHold) { check("publishes_what_the_files_hold"); }
TEST_F(Rclpy, IsListedExportedAndRecorded) { check("shows_what_a_driver_publishes"); }
TEST_F(Rclpy, HasUsInPlaceOfImageProc) { check("stands_in_for_image_proc_beside_a_driver"); }
TEST_F(Rclpy, LosesMessagesAndRestarts) { check("pairs_truly_through_loss_and_restarts"); }
TEST_F(Rclpy, StallsAndHoldsUpNoOther) { check("sends_large_frames_past_a_stalled_subscriber"); }
TEST_F(Rclpy, AFastCdrFromElsewhereIsNamed) { check("warns_of_a_fast_cdr_from_elsewhere"); }

dds::Network network_with(std::map<std::string, std::string> variables) {
  return ros::network_from([&](const char* name) { return variables[name]; });
}

TEST(RosEnvironment, GivesTheDomainAndTheRange) {
  const auto place = [](std::map<std::string, std::string> variables) {
    return ros::to_string(network_with(std::move(variables)));
  };
  EXPECT_EQ(place({}), "domain 0");
  EXPECT_EQ(place({{"ROS_DOMAIN_ID", "232"}, {"ROS_LOCALHOST_ONLY", "0"}}), "domain 232");
  EXPECT_EQ(place({{"ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST"}, {"ROS_STATIC_PEERS", "a;b"}}),
            "domain 0, on this machine and a, b");
  EXPECT_EQ(place({{"ROS_LOCALHOST_ONLY", "1"},
                   {"ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET"},
                   {"ROS_STATIC_PEERS", "a"}}),
            "domain 0, on this machine only");
}

TEST(RosEnvironment, IsRefusedWhereItCannotBeObeyed) {
  for (const std::pair<std::string, std::string>& bad :
       std::vector<std::pair<std::string, std::string>>{
           {"ROS_DOMAIN_ID", "233"},
           {"ROS_DOMAIN_ID", "-1"},
           {"ROS_DOMAIN_ID", "7a"},
           {"ROS_LOCALHOST_ONLY", "true"},
           {"ROS_AUTOMATIC_DISCOVERY_RANGE", "OFF"},
           {"ROS_AUTOMATIC_DISCOVERY_RANGE", "localhost"},
           {"ROS_SECURITY_STRATEGY", "Enforce"}}) {
    EXPECT_THAT(error_of([&] {
                  network_with({bad, {"ROS_SECURITY_ENABLE", "true"}});
                }),
                HasSubstr(bad.first));
  }
}

TEST(RosNames, AreMadeAbsoluteOrRefused) {
  EXPECT_EQ(ros::name_in("ros2:cam_0/left/", "to"), "/cam_0/left");
  EXPECT_EQ(ros::name_in("ros2:/", "to"), "");
  for (const char* name : {"ros2:/my cam", "ros2:/cam/0", "ros2:/a-b", "ros2:~/a"})
    EXPECT_THAT(error_of([&] { ros::name_in(name, "to"); }), HasSubstr("not a ROS name"));
}

/// A frame's id says which moment it shows.
class StampPairing : public testing::Test {
 protected:
  void add(std::size_t eye, std::uint64_t moment, Duration stamp) {
    const std::optional<FramePair> pair = pairer_.add(eye, {.stamp = {moment, stamp}});
    if (!pair) return;
    EXPECT_EQ(pair->eyes[0].stamp.id, pair->eyes[1].stamp.id);
    ++pairs_;
  }

  static constexpr std::chrono::milliseconds period{30};
  StampPairer pairer_{std::nullopt, 10};
  int pairs_ = 0;
};

TEST_F(StampPairing, EqualStampsGiveEveryPairThatArrivesWhateverIsLost) {
  std::mt19937 random(1);
  int whole = 0;
  for (int moment = 0; moment < 5000; ++moment) {
    const std::array arrives{random() % 3 == 0, random() % 3 == 0};
    whole += arrives[0] && arrives[1] ? 1 : 0;
    for (const std::size_t eye : {0, 1}) {
      if (arrives.at(eye)) add(eye, moment, moment * period);
    }
  }
  EXPECT_EQ(pairs_, whole);
}

TEST_F(StampPairing, EyesThatLoseAlternateFramesNeverPair) {
  for (int moment = 0; moment < 100; ++moment) add(moment % 2, moment, moment * period);
  EXPECT_EQ(pairs_, 0);
  EXPECT_THAT(pairer_.problem(), HasSubstr("30.0 ms apart"));
}

TEST_F(StampPairing, FreeRunningCamerasPairWithTheNearest) {
  for (int moment = 0; moment < 100; ++moment) {
    if (moment % 10 != 9) add(0, moment, moment * period);
    add(1, moment, moment * period + period / 3);
  }
  EXPECT_GE(pairs_, 85);
}

TEST_F(StampPairing, NoFrameOfOneRunPairsWithOneOfTheNext) {
  add(0, 0, period);
  add(1, 0, period);
  add(1, 1, 2 * period);
  // A new publisher on the left, while the old one's right frames are still under way.
  pairer_.restart(0);
  add(0, 11, 2 * period);
  add(0, 12, 3 * period);
  add(1, 2, 3 * period);
  add(1, 11, 2 * period);
  add(1, 12, 3 * period);
  EXPECT_EQ(pairs_, 3);
}

TEST_F(StampPairing, OneEyeMayStartAgainAlone) {
  for (int moment = 0; moment < 20; ++moment) {
    if (moment == 5) pairer_.restart(1);
    for (const std::size_t eye : {0, 1}) add(eye, moment, moment * period);
  }
  EXPECT_EQ(pairs_, 20);
}

}  // namespace
}  // namespace stereoscope::test
