#include <numbers>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "support/on_engine.hpp"
#include "support/plain_matcher.hpp"

namespace stereoscope::test {
namespace {

using RgbaPair = std::array<cv::Mat, 2>;

ImageFormat format_of(const cv::Mat& rgba) {
  return {{rgba.cols, rgba.rows}, rgba.depth() == CV_8U ? 8 : 16};
}

cv::Mat3f blurred_noise(cv::Size size, double blur, int seed) {
  cv::Mat3f texture(size);
  cv::RNG(seed).fill(texture, cv::RNG::NORMAL, 0, 1);
  cv::GaussianBlur(texture, texture, {}, blur);
  cv::normalize(texture, texture, 10, 245, cv::NORM_MINMAX);
  return texture;
}

/// The left eye is the right one's texture, moved by the true disparities. Each has its own noise.
RgbaPair seen_with(const cv::Mat1f& truth, double blur, double right_gain = 1) {
  std::array<cv::Mat, 2> eyes{cv::Mat(), blurred_noise(truth.size(), blur, 1)};
  cv::Mat2f places(truth.size());
  places.forEach([&](cv::Vec2f& place, const int* at) {
    place = {static_cast<float>(at[1]) - truth(at[0], at[1]), static_cast<float>(at[0])};
  });
  cv::remap(eyes[1], eyes[0], places, {}, cv::INTER_LANCZOS4, cv::BORDER_REFLECT);
  eyes[1] *= right_gain;
  cv::RNG random(2);
  for (cv::Mat& eye : eyes) {
    cv::Mat3f noise(truth.size());
    random.fill(noise, cv::RNG::NORMAL, 0, 1);
    cv::Mat(eye + noise).convertTo(eye, CV_8U);
    cv::cvtColor(eye, eye, cv::COLOR_RGB2RGBA);
  }
  return eyes;
}

cv::Mat1f slanted(cv::Size size, double first, cv::Point2d slope) {
  cv::Mat1f truth(size);
  truth.forEach([&](float& disparity, const int* at) {
    disparity = static_cast<float>(first + slope.x * at[1] + slope.y * at[0]);
  });
  return truth;
}

/// With an edge of depth, a blank patch, one that only one eye sees, and black borders.
RgbaPair awkward_pair(cv::Size size, double first) {
  cv::Mat1f truth = slanted(size, first, {0.03, 0.05});
  cv::Mat1f near = truth(cv::Rect(cv::Point(size / 3), size / 3));
  near += 7;
  RgbaPair pair = seen_with(truth, 1, 0.8);
  cv::circle(pair[0], {size.width - 9, 9}, 7, {90, 90, 90, 255}, cv::FILLED);
  cv::circle(pair[1], {size.width / 2, size.height - 5}, 6, {255, 0, 255, 255}, cv::FILLED);
  cv::circle(pair[0], {0, 0}, size.height / 3, {0, 0, 0, 255}, cv::FILLED);
  cv::circle(pair[1], size, size.height / 4, {0, 0, 0, 255}, cv::FILLED);
  return pair;
}

double share_of(const cv::Mat& mask, const cv::Mat& among) {
  return static_cast<double>(cv::countNonZero(mask & among)) / cv::countNonZero(among);
}

class Matchers : public OnEngine {
 protected:
  static Matches match(const RgbaPair& pair, MatchSetup setup, std::size_t* bytes = nullptr) {
    setup.format = format_of(pair[0]);
    const auto backend = make_backend(GetParam(), nullptr);
    const auto device = backend->make_depth_device();
    const auto matcher = device->make_matcher(setup);
    const std::size_t pixels = pair[0].total();
    const std::array memory{device->allocate(setup.format.bytes()),
                            device->allocate(setup.format.bytes()),
                            device->allocate(sizeof(float) * pixels), device->allocate(pixels)};
    // The first pair must leave nothing behind.
    for (const std::size_t left : {1, 0}) {
      device->upload(memory[0].get(), pair.at(left).data, setup.format.bytes());
      device->upload(memory[1].get(), pair.at(1 - left).data, setup.format.bytes());
      matcher->match({memory[0].get(), memory[1].get(), reinterpret_cast<float*>(memory[2].get()),
                      memory[3].get()});
    }
    Matches matches{cv::Mat1f(pair[0].size()), cv::Mat1b(pair[0].size())};
    device->download(matches.disparity.data, memory[2].get(), sizeof(float) * pixels);
    device->download(matches.confidence.data, memory[3].get(), pixels);
    device->queue().finish();
    if (bytes != nullptr) *bytes = matcher->memory_bytes();
    return matches;
  }

  static void expect_same(const Matches& found, const Matches& wanted) {
    EXPECT_EQ(cv::countNonZero(found.disparity != wanted.disparity), 0);
    EXPECT_EQ(cv::countNonZero(found.confidence != wanted.confidence), 0);
  }
};

TEST_P(Matchers, GiveThePlainReferencesBits) {
  struct Case {
    cv::Size size;
    double first;
    MatchSetup setup;
    int depth = 8;
  };
  for (const auto& [size, first, setup, depth] : std::vector<Case>{
           {{97, 53}, 5, {.range = {0, 32}}},
           {{64, 37}, -6, {.range = {-11, 27}, .fill = true, .reversed = true}, 16},
           {{70, 41}, 9, {.range = {4, 21}, .vertical = true, .fill = true, .warped = true}},
           {{45, 33}, 2, {.range = {0, 16}, .vertical = true}, 16},
           {{80, 18}, 3, {.range = {-120, 128}}},
           {{50, 19}, 3, {.range = {-125, 150}, .fill = true, .most_cost_bytes = 200'000}},
           {{40, 12}, 3, {.range = {-300, 321}, .fill = true}},
           {{33, 12}, 3, {.range = {-500, 512}, .fill = true}},
           {{31, 9}, 0, {.range = {0, 1}}},
           {{31, 9}, 0, {.range = {200, 3}, .fill = true}},
           {{3, 3}, 0, {.range = {0, 2}, .fill = true}}}) {
    SCOPED_TRACE(testing::Message() << size << ", " << setup.range.count << " disparities");
    RgbaPair pair = awkward_pair(size, first);
    for (cv::Mat& eye : pair) {
      if (depth == 16) eye.convertTo(eye, CV_16U, 251);
      if (setup.vertical) eye = cv::Mat(eye.t()).clone();
    }
    expect_same(match(pair, setup), match_plainly(pair[0], pair[1], setup));
  }
}

TEST_P(Matchers, GiveTheSameInBandsAndOnAnyNumberOfThreads) {
  const RgbaPair pair = awkward_pair({333, 211}, 20);
  MatchSetup setup{.format = format_of(pair[0]), .range = {0, 256}};
  Matches on_one_thread{cv::Mat1f(pair[0].size()), cv::Mat1b(pair[0].size())};
  const int threads = cv::getNumThreads();
  cv::setNumThreads(1);
  make_cpu_matcher(setup)->match(
      {pair[0].data, pair[1].data, on_one_thread.disparity[0], on_one_thread.confidence.data});
  cv::setNumThreads(5);
  expect_same(match(pair, setup), on_one_thread);
  setup.most_cost_bytes = 5'000'000;
  std::size_t bytes = 0;
  expect_same(match(pair, setup, &bytes), on_one_thread);
  cv::setNumThreads(threads);
  EXPECT_LT(bytes, pair[0].total() * 256);
}

TEST_P(Matchers, FollowASlantedPlaneWithoutLockingToWholePixels) {
  for (const auto& [slope, blur, gain] : {std::tuple(cv::Point2d(0.02, 0.01), 0.7, 1.0),
                                          std::tuple(cv::Point2d(0.05, -0.03), 1.0, 0.5),
                                          std::tuple(cv::Point2d(0.01, 0.004), 2.0, 1.0),
                                          std::tuple(cv::Point2d(0, 0.12), 1.5, 1.0)}) {
    const cv::Mat1f truth = slanted({320, 160}, 12.3, slope);
    const cv::Rect inside(40, 4, 276, 152);
    const Matches found = match(seen_with(truth, blur, gain), {.range = {0, 64}, .fill = true});
    const cv::Mat errors = found.disparity(inside) - truth(inside);
    cv::Mat1f wave = truth(inside).clone();
    for (float& value : wave) value = std::sin(2 * std::numbers::pi_v<float> * value);
    const auto count = static_cast<double>(errors.total());
    const double rms = std::sqrt(errors.dot(errors) / count);
    const double locking = 2 * errors.dot(wave) / count;
    fmt::print("slope {}, {}: {:.3f} px RMS, locking {:.3f} px\n", slope.x, slope.y, rms, locking);
    EXPECT_LT(rms, 0.15);
    EXPECT_LT(std::abs(locking), 0.06);
  }
}

TEST_P(Matchers, GiveNoDepthInBlackBordersOrForUnrelatedPictures) {
  RgbaPair pair = seen_with(slanted({200, 120}, 10, {}), 1);
  cv::Mat1b lit(pair[0].size(), 0);
  cv::ellipse(lit, {100, 60}, {95, 55}, 0, 0, 360, 255, cv::FILLED);
  // The borders line up at disparity 0, which is wrong for the scene.
  for (cv::Mat& eye : pair) eye.setTo(cv::Scalar(0, 0, 0, 255), ~lit);
  const Matches sure = match(pair, {.range = {0, 32}});
  const cv::Mat known = sure.disparity < 1000;
  EXPECT_EQ(share_of(known, ~lit), 0);
  EXPECT_GT(share_of(known, lit), 0.7);
  EXPECT_LT(share_of(cv::abs(sure.disparity - 10) > 1, known), 0.001);
  const Matches filled = match(pair, {.range = {0, 32}, .fill = true, .warped = true});
  EXPECT_EQ(cv::countNonZero((filled.disparity < 1000) != lit), 0);

  cv::flip(pair[1], pair[1], -1);
  EXPECT_LT(share_of(match(pair, {.range = {0, 64}}).disparity < 1000, lit), 0.1);
  for (const int level : {0, 128}) {
    const cv::Mat blank(pair[0].size(), CV_8UC4, cv::Scalar::all(level));
    EXPECT_EQ(cv::countNonZero(match({blank, blank}, {.range = {0, 64}}).confidence), 0) << level;
  }
}

TEST_P(Matchers, LeaveAPlainWallUnknownAndKeepASmallThingBeforeIt) {
  const cv::Rect thing(300, 200, 30, 30);
  cv::Mat1b wall(400, 600, 255);
  cv::rectangle(wall, thing + cv::Size(20, 20) - cv::Point(10, 10), 0, cv::FILLED);
  cv::RNG random(3);
  for (const double noise : {0.0, 1.0, 3.0}) {
    RgbaPair pair;
    for (const int eye : {0, 1}) {
      cv::Mat3b picture(wall.size());
      random.fill(picture, cv::RNG::NORMAL, cv::Scalar::all(180), cv::Scalar::all(noise));
      blurred_noise(thing.size(), 1, 1).convertTo(picture(thing - cv::Point(20 * eye, 0)), CV_8U);
      cv::cvtColor(picture, pair.at(eye), cv::COLOR_RGB2RGBA);
    }
    const Matches found = match(pair, {.range = {0, 64}});
    EXPECT_LE(share_of(found.confidence > 0, wall), noise > 0 ? 0.1 : 0) << noise;
    EXPECT_GT(cv::countNonZero(cv::abs(found.disparity(thing) - 20) < 0.5), 800) << noise;
  }
}

TEST_P(Matchers, AreRightOnMiddleburysScenes) {
  SKIP_WITHOUT_DATA();
  cv::Vec4d sum;
  for (const std::string scene :
       {"Adirondack", "ArtL", "Motorcycle", "MotorcycleE", "Pipes", "Teddy"}) {
    const std::string folder = data("middlebury/" + scene + "/");
    RgbaPair pair{cv::imread(folder + "im0.png"), cv::imread(folder + "im1.png")};
    for (cv::Mat& eye : pair) cv::cvtColor(eye, eye, cv::COLOR_BGR2RGBA);
    const cv::Mat visible = cv::imread(folder + "mask0nocc.png", cv::IMREAD_GRAYSCALE) == 255;
    // OpenCV would divide by the file's scale, which Middlebury's own reader ignores.
    std::string file = read_file(folder + "disp0GT.pfm");
    cv::Mat1f truth;
    cv::flip(cv::Mat(visible.size(), CV_32F, &file[file.size() - 4 * visible.total()]).clone(),
             truth, 0);

    const ImageFormat format = format_of(pair[0]);
    const auto range = find_disparity_range({format, pair[0].data}, {format, pair[1].data}, false);
    ASSERT_TRUE(range) << scene;
    const Matches found = match(pair, {.range = range.value_or(SceneRange{}).range, .fill = true});
    const cv::Mat errors = cv::abs(found.disparity - truth);
    const cv::Mat answered = visible & (found.confidence > 0);
    cv::Mat1f sigmas(1, 256);
    for (int k = 0; k < 256; ++k)
      sigmas(k) = static_cast<float>(disparity_uncertainty(static_cast<std::uint8_t>(k)));
    cv::Mat uncertainty;
    cv::LUT(found.confidence, sigmas, uncertainty);
    sum += cv::Vec4d(share_of(errors > 1, visible), share_of(answered, visible),
                     share_of(errors > 1, answered), share_of(errors <= uncertainty, answered));
  }
  const cv::Vec4d mean = sum * (100.0 / 6);
  fmt::print(
      "wrong when filled {:.2f}%, answered {:.2f}%, wrong among those {:.2f}%, within the "
      "uncertainty {:.1f}%\n",
      mean[0], mean[1], mean[2], mean[3]);
  EXPECT_LT(mean[0], 5.5);
  EXPECT_GT(mean[1], 91);
  EXPECT_LT(mean[2], 3.1);
  EXPECT_NEAR(mean[3], 68, 6);
}

INSTANTIATE_TEST_SUITE_P(Engines, Matchers, testing::Values(EngineKind::cpu, EngineKind::cuda),
                         testing::PrintToStringParamName());

TEST(Matcher, RefusesWhatIsBeyondItsLimits) {
  EXPECT_THAT(error_of([] { make_cpu_matcher({{{20000, 10}}}); }), HasSubstr("at most 16384x"));
  EXPECT_THAT(error_of([] { make_cpu_matcher({{{64, 64}}, {0, 513}}); }), HasSubstr("1 to 512"));
}

TEST(DisparityRange, HoldsTheSceneOnEitherSideOfZero) {
  const auto range_of = [](const RgbaPair& pair, bool vertical = false) {
    const ImageFormat format = format_of(pair[0]);
    const auto found =
        find_disparity_range({format, pair[0].data}, {format, pair[1].data}, vertical);
    return found ? std::optional(found->range) : std::nullopt;
  };
  for (const int first : {0, 40, 250, -90}) {
    RgbaPair pair = seen_with(slanted({900, 200}, first, {0, 0.1}), 2);
    const DisparityRange range = range_of(pair).value_or(DisparityRange{1000, 1});
    EXPECT_LE(range.least, first);
    EXPECT_GT(range.least + range.count, first + 20);
    EXPECT_EQ(range.count, 128);
    EXPECT_EQ(range_of({pair[0].t(), pair[1].t()}, true), range);
    cv::flip(pair[1], pair[1], -1);
    EXPECT_FALSE(range_of(pair));
  }
}

}  // namespace
}  // namespace stereoscope::test
