// Every layout, read back from what was drawn, by both of the painter's routes.
#include <opencv2/imgproc.hpp>

#include "apps/viewer/painter.hpp"
#include "image/compositor.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

using Picture = cv::Mat_<cv::Vec4b>;

const cv::Vec4b black(0, 0, 0, 255);

Picture noise(Size size, int seed) {
  Picture picture(size.height, size.width);
  cv::RNG(seed).fill(picture, cv::RNG::UNIFORM, cv::Scalar(0, 0, 0, 255), cv::Scalar::all(256));
  return picture;
}

Picture shrunk(const Picture& picture, cv::Size size) {
  Picture small;
  cv::resize(picture, small, size, 0, 0, cv::INTER_AREA);
  return small;
}

double gap(const cv::Mat& one, const cv::Mat& other) { return cv::norm(one, other, cv::NORM_INF); }

class Layouts : public testing::TestWithParam<Painter::Route> {
 protected:
  void SetUp() override {
    SKIP_FOR(display_problem());
    window_ = Window::hidden();
    painter_.emplace(GetParam());
  }

  Picture draw(Scene scene, const Picture& overlay = {}) {
    const auto texture_of = [](const Picture& picture) {
      gl::Texture texture(ImageFormat{{picture.cols, picture.rows}});
      texture.upload(picture.data);
      return texture;
    };
    const gl::Texture left_texture = texture_of(left);
    const gl::Texture right_texture = texture_of(right);
    const gl::Framebuffer canvas(scene.canvas);
    // Whatever is not drawn keeps this.
    texture_of(Picture(scene.canvas.height, scene.canvas.width, {9, 99, 9, 9}))
        .copy_to_framebuffer();
    scene.eyes = {left_texture.view(), right_texture.view()};
    painter_->draw(scene);
    if (!overlay.empty()) painter_->draw_overlay(texture_of(overlay), scene);
    Image image = gl::read_framebuffer(scene.canvas);
    return Picture(scene.canvas.height, scene.canvas.width,
                   reinterpret_cast<cv::Vec4b*>(image.bytes.data()))
        .clone();
  }

  Picture draw(const Presentation& view, Size canvas = {60, 40}) {
    return draw({.canvas = canvas, .presentation = view});
  }

  cv::Vec4b mix_of(Layout layout, const cv::Vec4b& in_left, const cv::Vec4b& in_right) {
    left = in_left;
    right = in_right;
    return draw({layout})(20, 30);
  }

  Picture left = noise({60, 40}, 1);
  Picture right = noise({60, 40}, 2);

 private:
  std::unique_ptr<Window> window_;
  std::optional<Painter> painter_;
};

TEST_P(Layouts, FullHalvesAndSingleEyesAreExact) {
  const Picture across = draw({Layout::side_by_side}, {120, 40});
  EXPECT_EQ(gap(across.colRange(0, 60), left), 0);
  EXPECT_EQ(gap(across.colRange(60, 120), right), 0);
  const Picture down = draw({Layout::top_bottom}, {60, 80});
  EXPECT_EQ(gap(down.rowRange(0, 40), left), 0);
  EXPECT_EQ(gap(down.rowRange(40, 80), right), 0);
  EXPECT_EQ(gap(draw({Layout::left}), left), 0);
  EXPECT_EQ(gap(draw({Layout::right}), right), 0);
}

TEST_P(Layouts, SqueezedHalvesFillTheCanvas) {
  const Picture across = draw({Layout::side_by_side_half});
  EXPECT_LE(gap(across.colRange(0, 30), shrunk(left, {30, 40})), 1);
  EXPECT_LE(gap(across.colRange(30, 60), shrunk(right, {30, 40})), 1);
  const Picture beside_panels = draw(
      {.canvas = {100, 40}, .presentation = {Layout::side_by_side_half}, .room = Size{60, 40}});
  EXPECT_EQ(gap(beside_panels.colRange(50, 80), across.colRange(30, 60)), 0);
  const Picture down = draw({Layout::top_bottom_half});
  EXPECT_LE(gap(down.rowRange(0, 20), shrunk(left, {60, 20})), 1);
  EXPECT_LE(gap(down.rowRange(20, 40), shrunk(right, {60, 20})), 1);
}

TEST_P(Layouts, WiggleTwoWindowsAndQuadBufferGiveEachTurnOneEye) {
  for (const Layout layout : {Layout::wiggle, Layout::two_windows, Layout::quad_buffer}) {
    EXPECT_EQ(gap(draw({.canvas = {60, 40}, .presentation = {layout}, .turn = 0}), left), 0);
    EXPECT_EQ(gap(draw({.canvas = {60, 40}, .presentation = {layout}, .turn = 1}), right), 0);
  }
}

TEST_P(Layouts, InterleavingCountsFromTheMonitorAtAnyScale) {
  left = cv::Vec4b(200, 0, 0, 255);
  right = cv::Vec4b(0, 0, 200, 255);
  for (const auto& [layout, by_column, by_row] :
       {std::tuple{Layout::rows, 0, 1}, {Layout::columns, 1, 0}, {Layout::checkerboard, 1, 1}}) {
    for (const std::array<int, 2> corner : {std::array{0, 0}, {4, 7}, {3, 2}, {-5, -1}}) {
      for (const Size canvas : {Size{39, 26}, Size{141, 94}, Size{50, 33}}) {
        const Picture drawn =
            draw({.canvas = canvas, .presentation = {layout}, .on_monitor = corner});
        Picture expected(drawn.size());
        for (int y = 0; y < drawn.rows; ++y) {
          for (int x = 0; x < drawn.cols; ++x)
            expected(y, x) = (by_column * (x + corner[0]) + by_row * (y + corner[1])) % 2 == 0
                                 ? left(0, 0)
                                 : right(0, 0);
        }
        EXPECT_EQ(gap(drawn, expected), 0)
            << name_of(layout) << ' ' << corner[1] << ' ' << canvas.width;
      }
    }
  }
}

TEST_P(Layouts, BlendAndDifferenceMatchOpenCv) {
  Picture expected;
  cv::addWeighted(left, 0.5, right, 0.5, 0, expected);
  EXPECT_LE(gap(draw({Layout::blend}), expected), 1);
  cv::absdiff(left, right, expected);
  EXPECT_LE(gap(draw({Layout::difference}), expected + cv::Scalar(black)), 1);
}

TEST_P(Layouts, AnaglyphsSendTheLeftEyeToRed) {
  const cv::Vec4b white(255, 255, 255, 255);
  EXPECT_EQ(mix_of(Layout::anaglyph, white, black), cv::Vec4b(255, 0, 0, 255));
  EXPECT_EQ(mix_of(Layout::anaglyph, black, white), cv::Vec4b(0, 255, 255, 255));
  // Dubois's first columns add up to 0.426, 0.315 and less than 0; sRGB makes those 174 and 152.
  EXPECT_LE(cv::norm(mix_of(Layout::anaglyph, {255, 0, 0, 255}, {255, 0, 0, 255}),
                     cv::Vec4b(174, 152, 0, 255), cv::NORM_INF),
            1);
  EXPECT_EQ(mix_of(Layout::anaglyph_grey, {0, 255, 0, 255}, {255, 0, 0, 255}),
            cv::Vec4b(182, 54, 54, 255));
}

TEST_P(Layouts, KeepTheShapeOnBlack) {
  const Picture drawn = draw({Layout::side_by_side}, {120, 100});
  Picture expected(100, 120, black);
  left.copyTo(expected(cv::Rect(0, 30, 60, 40)));
  right.copyTo(expected(cv::Rect(60, 30, 60, 40)));
  EXPECT_EQ(gap(drawn, expected), 0);
  const Picture beside_a_panel =
      draw({.canvas = {90, 50}, .presentation = {Layout::left}, .room = Size{60, 40}});
  expected = Picture(50, 90, black);
  left.copyTo(expected(cv::Rect(0, 0, 60, 40)));
  EXPECT_EQ(gap(beside_a_panel, expected), 0);
}

TEST_P(Layouts, ShrinkingAveragesEveryPixel) {
  left = noise({600, 400}, 3);
  for (const Size canvas : {Size{450, 300}, Size{234, 156}, Size{81, 54}, Size{12, 8}})
    EXPECT_LE(gap(draw({Layout::left}, canvas), shrunk(left, {canvas.width, canvas.height})), 2)
        << canvas.width;
}

TEST_P(Layouts, SwapMirrorAndConverge) {
  EXPECT_EQ(gap(draw({.swap_eyes = true}, {120, 40}).colRange(0, 60), right), 0);
  Picture mirrored;
  cv::flip(right, mirrored, 1);
  const Picture one_mirrored = draw({.mirror = Mirror::right}, {120, 40});
  EXPECT_EQ(gap(one_mirrored.colRange(0, 60), left), 0);
  EXPECT_EQ(gap(one_mirrored.colRange(60, 120), mirrored), 0);
  const Picture parted = draw({.convergence = 7}, {120, 40});
  EXPECT_EQ(gap(parted.colRange(0, 57), left.colRange(3, 60)), 0);
  EXPECT_EQ(gap(parted.colRange(57, 64), Picture(40, 7, black)), 0);
  EXPECT_EQ(gap(parted.colRange(64, 120), right.colRange(0, 56)), 0);
}

TEST_P(Layouts, ZoomShowsTheSameCrispPixelsOfBothEyes) {
  const Picture drawn = draw({.zoom = 10, .centre = {0.25, 0.5}}, {120, 40});
  for (const auto& [eye, start] : {std::pair{&left, 0}, {&right, 60}}) {
    Picture expected;
    cv::resize((*eye)(cv::Rect(12, 18, 6, 4)), expected, {60, 40}, 0, 0, cv::INTER_NEAREST);
    EXPECT_LE(gap(drawn.colRange(start, start + 60), expected), 1);
  }
}

TEST_P(Layouts, ZebrasMarkClippingAndPeakingMarksEdges) {
  left = cv::Vec4b(100, 100, 100, 255);
  left.colRange(30, 60) = cv::Vec4b(255, 200, 200, 255);
  const Picture striped = draw({.layout = Layout::left, .zebras = true});
  EXPECT_EQ(gap(striped.colRange(0, 30), left.colRange(0, 30)), 0);
  EXPECT_NEAR(cv::mean(striped.colRange(30, 60))[1], 100, 5);
  const Picture peaked = draw({.layout = Layout::left, .peaking = true});
  for (int x = 0; x < left.cols; ++x)
    EXPECT_EQ(peaked(20, x) != left(20, x), x == 29 || x == 30) << x;
}

TEST_P(Layouts, BothEyesSeeAllOfTheOverlay) {
  const Picture overlay = noise({60, 40}, 4);
  const auto with_overlay = [&](Layout layout) {
    return draw({.canvas = {60, 40}, .presentation = {layout}, .on_monitor = {0, 3}}, overlay);
  };
  const Picture halves = with_overlay(Layout::side_by_side_half);
  EXPECT_EQ(gap(halves.colRange(0, 30), halves.colRange(30, 60)), 0);
  const Picture rows = with_overlay(Layout::rows);
  for (int y = 1; y + 1 < rows.rows; y += 2) EXPECT_EQ(gap(rows.row(y), rows.row(y + 1)), 0) << y;
  EXPECT_GT(gap(rows.row(2), rows.row(3)), 0);
  const cv::Vec4b in_anaglyph = with_overlay(Layout::anaglyph)(9, 9);
  EXPECT_EQ(in_anaglyph[0], in_anaglyph[2]);
}

TEST_P(Layouts, VideosAreComposedAsTheWindowIsDrawn) {
  std::array<Image, 2> eyes{Image(ImageFormat{{60, 40}}), Image(ImageFormat{{60, 40}})};
  std::copy(left.datastart, left.dataend, eyes[0].bytes.begin());
  std::copy(right.datastart, right.dataend, eyes[1].bytes.begin());
  for (const Layout layout : all_values<Layout>()) {
    for (const Presentation& view :
         {Presentation{layout}, Presentation{layout, true, Mirror::left, 8}}) {
      const Size canvas = natural_canvas(layout, {60, 40}, 2);
      const Image frame = compose_layout(std::array{eyes[0].view(), eyes[1].view()}, view, canvas,
                                         std::chrono::milliseconds(200));
      EXPECT_LE(gap(cv::Mat(frame.bytes).reshape(4, canvas.height),
                    draw({.canvas = canvas, .presentation = view, .turn = 1})),
                1)
          << name_of(layout);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Layouts,
                         testing::Values(Painter::Route::fragment, Painter::Route::compute),
                         [](const auto& route) {
                           return route.index == 0 ? "fragment" : "compute";
                         });

TEST(Zoom, KeepsStillWhatIsUnderThePointer) {
  Presentation view{.mirror = Mirror::right};
  const auto right_pane = [&] { return arrange(view, {{400, 300}, {400, 300}}, {800, 300})[1]; };
  const Point before = right_pane().to_picture({700, 80});
  for (const double factor : {4.0, 2.0, 0.5}) {
    zoom_at(view, right_pane(), {700, 80}, factor);
    EXPECT_NEAR(right_pane().to_picture({700, 80}).x, before.x, 0.3);
    EXPECT_NEAR(right_pane().to_picture({700, 80}).y, before.y, 0.3);
  }
  pan(view, right_pane(), {1e6, 1e6});
  EXPECT_EQ(right_pane().covered(), right_pane().cell);
}

}  // namespace
}  // namespace stereoscope::test
