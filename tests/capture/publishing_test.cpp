#include "capture/publishing.hpp"

#include <atomic>

#include "sink/pair_sink.hpp"
#include "support/testing.hpp"

namespace stereoscope::test {
namespace {

/// What a target wants, and what it has been given.
struct Client {
  std::atomic<bool> wants_pictures = true;
  std::atomic<DepthOutput> wants_depth = DepthOutput::none;
  std::atomic<bool> stalls = false;
  std::atomic<bool> fails = false;

  std::mutex mutex;
  std::vector<OutgoingPair> pairs;
  std::vector<OutgoingPair> depths;
  bool finished = false;

  std::size_t count(std::vector<OutgoingPair> Client::*which) {
    const std::scoped_lock lock(mutex);
    return (this->*which).size();
  }
};

class ClientsPublisher final : public Publisher {
 public:
  explicit ClientsPublisher(Client& client) : client_(client) {}

  [[nodiscard]] Demand demand() const override {
    return {client_.wants_pictures, client_.wants_depth};
  }
  bool send(const OutgoingPair& outgoing, const std::stop_token& stop) override {
    if (client_.fails) throw Error("the target broke");
    while (client_.stalls && !stop.stop_requested())
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::scoped_lock lock(client_.mutex);
    client_.pairs.push_back(outgoing);
    return true;
  }
  void send_depth(const OutgoingPair& outgoing) override {
    const std::scoped_lock lock(client_.mutex);
    client_.depths.push_back(outgoing);
  }
  void finish(const std::stop_token& stop) override { client_.finished = !stop.stop_requested(); }

 private:
  Client& client_;
};

class Published : public testing::Test {
 protected:
  static Options demo_to(std::vector<std::string> targets) {
    Options options = parse_options({"demo"});
    options.publish.targets = std::move(targets);
    return options;
  }
  Publishing publish(StereoCapture& capture, bool lossless = false) {
    return {capture.core(), lossless, [this](const PublisherSetup& setup) {
              return std::make_unique<ClientsPublisher>(setup.target == "a" ? a_ : b_);
            }};
  }
  static void offer_next(StereoCapture& capture, Publishing& publishing) {
    publishing.offer(capture.core().wait(Clock::now() + std::chrono::minutes(1), {}).value());
  }
  static std::string_view pixels_of(const EyeImage& eye) {
    return {reinterpret_cast<const char*>(eye.pixels), view_of(eye).format.bytes()};
  }

  Client a_;
  Client b_;
};

TEST_F(Published, ALosslessTargetGetsEveryPairAsTheLibraryGivesIt) {
  StereoCapture capture(demo_to({"a"}));
  Publishing publishing = publish(capture, true);
  for (int pair = 0; pair < 6; ++pair) offer_next(capture, publishing);
  publishing.finish();
  EXPECT_TRUE(a_.finished);
  ASSERT_EQ(a_.pairs.size(), 6U);
  StereoCapture reference(demo_to({}));
  for (const OutgoingPair& sent : a_.pairs) {
    const StereoPair expected = reference.next().value();
    EXPECT_EQ(sent.pair.index, expected.index);
    EXPECT_EQ(sent.pair.geometry, expected.geometry);
    EXPECT_TRUE(pixels_of(sent.pair.right) == pixels_of(expected.right));
  }
}

TEST_F(Published, AStalledTargetHoldsUpNoOtherAndIsGivenUpAtTheEnd) {
  StereoCapture capture(demo_to({"a", "b"}));
  Publishing publishing = publish(capture);
  a_.stalls = true;
  for (std::size_t pair = 1; pair <= 8; ++pair) {
    offer_next(capture, publishing);
    ASSERT_TRUE(eventually([&] { return b_.count(&Client::pairs) == pair; }));
  }
  publishing.finish();
  EXPECT_FALSE(a_.finished);
  EXPECT_GE(publishing.statuses()[0].skipped, 6U);
  EXPECT_EQ(publishing.statuses()[1].sent, 8U);
}

TEST_F(Published, AFailureEndsOnlyItsOwnTarget) {
  StereoCapture capture(demo_to({"a", "b"}));
  Publishing publishing = publish(capture);
  a_.fails = true;
  offer_next(capture, publishing);
  ASSERT_TRUE(eventually([&] { return !publishing.statuses()[0].is_open(); }));
  EXPECT_EQ(publishing.statuses()[0].failure, "the target broke");
  EXPECT_TRUE(publishing.is_open());
  b_.fails = true;
  offer_next(capture, publishing);
  EXPECT_TRUE(eventually([&] { return !publishing.is_open(); }));
}

TEST_F(Published, NothingIsComputedThatNobodyWants) {
  StereoCapture capture(demo_to({"a"}));
  Publishing publishing = publish(capture);
  a_.wants_pictures = false;
  offer_next(capture, publishing);
  publishing.finish();
  EXPECT_FALSE(capture.core().pipeline().current_pair());
  EXPECT_TRUE(a_.depths.empty());
  const StereoPair& pair = a_.pairs.at(0).pair;
  EXPECT_EQ(pair.left.pixels, nullptr);
  EXPECT_EQ(pair.left.size, capture.picture_size());
  EXPECT_EQ(pair.geometry, capture.geometry());
}

TEST_F(Published, DepthIsTheLibrarysAndGoesToThoseWhoWantIt) {
  StereoCapture capture(demo_to({"a", "b"}));
  Publishing publishing = publish(capture);
  a_.wants_depth = DepthOutput::points;
  // The worker refuses pairs while it sets itself up.
  ASSERT_TRUE(eventually([&] {
    capture.seek(0);
    offer_next(capture, publishing);
    return a_.count(&Client::depths) > 0;
  }));
  publishing.finish();
  EXPECT_TRUE(b_.depths.empty());
  StereoCapture reference(demo_to({}), {.depth = DepthOutput::points});
  const StereoPair expected = reference.next().value();
  const StereoPair& sent = a_.depths.front().pair;
  EXPECT_TRUE(pixels_of(sent.left) == pixels_of(expected.left));
  EXPECT_EQ(std::memcmp(sent.depth.points, expected.depth.points,
                        3 * sizeof(float) * expected.left.size.area()),
            0);
}

TEST(PublishCommand, RefusesTargetsThatMakeNoSense) {
  const auto refusal = [](std::vector<std::string> words) {
    words.insert(words.begin(), {"publish", "demo"});
    const Outcome outcome = run_stereoscope(std::move(words));
    EXPECT_EQ(outcome.status, 2);
    return outcome.err;
  };
  EXPECT_THAT(refusal({}), HasSubstr("Give --to"));
  EXPECT_THAT(refusal({"--to", "take.mp4"}), HasSubstr("use export"));
  EXPECT_THAT(refusal({"--to", "rtmp://me:secret@127.0.0.1/x"}), Not(HasSubstr("secret")));
}

}  // namespace
}  // namespace stereoscope::test
