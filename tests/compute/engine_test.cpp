// One suite for every engine, against the double-precision reference.
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "compute/maths/reference.hpp"
#include "source/stored/file_reader.hpp"
#include "support/frames.hpp"
#include "support/on_engine.hpp"

namespace stereoscope::test {
namespace {

constexpr std::array mosaics{Pattern::rggb, Pattern::grbg, Pattern::gbrg, Pattern::bggr};

RemapTable table_of(Size size, const std::function<std::array<double, 2>(int, int)>& position) {
  RemapTable table(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const std::array<double, 2> source = position(x, y);
      table.x[table.index(x, y)] = static_cast<float>(source[0]);
      table.y[table.index(x, y)] = static_cast<float>(source[1]);
    }
  }
  return table;
}

/// Turned, bent and scaled so that some of the view lies outside the frame.
RemapTable lens_table(Size size, double zoom = 1.05, double turn = 0.04) {
  return table_of(size, [&](int x, int y) {
    const double u = x - size.width / 2.0;
    const double v = y - size.height / 2.0;
    const double scale = zoom * (1 + 0.1 * (u * u + v * v) / (size.width * size.width));
    return std::array{size.width / 2.0 + scale * (u * std::cos(turn) - v * std::sin(turn)),
                      size.height / 2.0 + scale * (u * std::sin(turn) + v * std::cos(turn))};
  });
}

std::array<int, 4> pixel(const Image& image, int x, int y) {
  return {image.at(x, y, 0), image.at(x, y, 1), image.at(x, y, 2), image.at(x, y, 3)};
}

void expect_everywhere(const Image& image, const std::array<int, 4>& colour) {
  for (int y = 0; y < image.format.size.height; ++y) {
    for (int x = 0; x < image.format.size.width; ++x)
      ASSERT_EQ(pixel(image, x, y), colour) << x << ", " << y;
  }
}

class Engines : public OnEngine {
 protected:
  static std::vector<Demosaic> methods() {
    std::vector<Demosaic> offered;
    std::ranges::copy_if(all_values<Demosaic>(), std::back_inserter(offered),
                         [](Demosaic method) { return offers(GetParam(), method); });
    return offered;
  }

  void use_grade(const Grade& grade) {
    grade_ = grade;
    colour_ = {grade.black, grade.white,  WhiteBalance{grade.gains[0], grade.gains[2]},
               false,       grade.matrix, grade.gamma};
  }

  Image render(const std::string& bytes, std::size_t offset, EyeSetup eye, Demosaic method,
               int depth = 8) {
    const RawFormat format = eye.format;
    StereoPipeline pipeline({.eyes = {std::move(eye)},
                             .buffer_bytes = bytes.size(),
                             .has_gl_context = has_window(),
                             .depth = depth,
                             .colour = colour_},
                            {GetParam(), {}, method});
    const BufferLease buffer = pipeline.pool().acquire();
    std::memcpy(buffer.data(), bytes.data(), bytes.size());
    pipeline.process({{Frame{buffer, offset, format}}});
    return pipeline.read(0);
  }

  Image render(const Samples& samples, Demosaic method, const std::optional<RemapTable>& table = {},
               int depth = 8) {
    return render(samples.bytes(), 0, {samples.format, {}, table}, method, depth);
  }

  /// In levels of 255.
  [[nodiscard]] double worst_error(const Image& image, const Samples& samples, Demosaic method,
                                   const RemapTable& table) const {
    const std::string bytes = samples.plain().bytes();
    const Reference reference(view_of(bytes, samples.plain().format), method, grade_);
    const double white = (1 << image.format.depth) - 1;
    double worst = 0;
    for (int y = 0; y < table.size.height; ++y) {
      for (int x = 0; x < table.size.width; ++x) {
        const auto expected =
            reference.colour(table.x[table.index(x, y)], table.y[table.index(x, y)]);
        for (int channel = 0; channel < 4; ++channel) {
          worst = std::max(worst, 255 * std::abs(image.at(x, y, channel) / white -
                                                 (channel < 3 ? expected.at(channel) : 1)));
        }
      }
    }
    return worst;
  }

  void expect_reference(const Samples& samples, const RemapTable& table) {
    for (const Demosaic method : methods()) {
      EXPECT_LE(worst_error(render(samples, method, table), samples, method, table),
                GetParam() == EngineKind::cpu ? 1 : 2)
          << to_string(samples.format) << ' ' << name_of(method);
    }
  }

 private:
  ColourSettings colour_;
  Grade grade_;
};

TEST_P(Engines, MatchTheReferenceInEveryPattern) {
  for (const Pattern pattern : all_values<Pattern>()) {
    expect_reference(Samples::noise({{203, 101}, pattern}), lens_table({203, 101}));
  }
}

TEST_P(Engines, MatchTheReferenceInEveryPatternFarFromTheEdges) {
  const RemapTable middle = table_of({128, 64}, [](int x, int y) {
    return std::array{9.3 + 0.97 * x + 0.03 * y, 14.1 + 1.02 * y - 0.04 * x};
  });
  for (const Pattern pattern : mosaics)
    expect_reference(Samples::noise({{148, 86}, pattern}), middle);
}

TEST_P(Engines, MatchTheReferenceInEveryStorage) {
  for (RawFormat format : every_storage()) {
    format.size = {150, 70};
    format.pattern = Pattern::grbg;
    format.padded_stride = format.row_bytes() + 7;
    expect_reference(Samples::noise(format), lens_table(format.size));
  }
}

TEST_P(Engines, MatchTheReferenceOnTinyFrames) {
  for (const Size size : {Size{4, 4}, Size{5, 7}, Size{65, 33}})
    expect_reference(Samples::noise({size, Pattern::gbrg}), identity_table(size));
}

TEST_P(Engines, MatchTheReferenceWhenShrinkingTurningOrScrambling) {
  const Samples samples = Samples::noise({{400, 300}, Pattern::bggr});
  expect_reference(samples, table_of({100, 70}, [](int x, int y) {
                     return std::array{4.1 * x, 4.3 * y};
                   }));
  expect_reference(samples, lens_table({200, 150}, 0.6, 0.8));
  std::mt19937 random(3);
  std::uniform_real_distribution<double> anywhere(-20, 420);
  expect_reference(samples, table_of({90, 50}, [&](int /*x*/, int /*y*/) {
                     return std::array{anywhere(random), anywhere(random)};
                   }));
}

TEST_P(Engines, KeepMoreThanEightBitsInDeepOutput) {
  const Samples samples = Samples::noise({{130, 70}, Pattern::rggb, 12});
  const RemapTable table = lens_table(samples.format.size);
  EXPECT_LT(worst_error(render(samples, Demosaic::bilinear, table, 16), samples, Demosaic::bilinear,
                        table),
            0.6);
  const RemapTable identity = identity_table(samples.format.size);
  for (const Demosaic method : methods())
    EXPECT_LT(worst_error(render(samples, method, identity, 16), samples, method, identity), 0.01);
}

constexpr ColourMatrix saturating{1.7, -0.5, -0.2, -0.3, 1.5, -0.2, 0.1, -0.6, 1.5};

TEST_P(Engines, MatchTheReferenceThroughEveryStepOfColour) {
  for (const Pattern pattern : all_values<Pattern>()) {
    for (const int bits : {8, 12}) {
      const int scale = 1 << (bits - 8);
      use_grade({16 * scale,
                 240 * scale,
                 {1.9, 1, 1.3},
                 pattern == Pattern::mono ? identity_matrix : saturating,
                 bits == 8 ? Gamma{.srgb = true} : Gamma{2.2}});
      expect_reference(Samples::noise({{140, 74}, pattern, bits}), lens_table({140, 74}));
    }
  }
  const Samples deep = Samples::noise({{70, 40}, Pattern::bggr, 12});
  const RemapTable identity = identity_table(deep.format.size);
  use_grade({256, 4000, {1.9, 1, 1.3}, saturating, {.srgb = true}});
  EXPECT_LT(
      worst_error(render(deep, Demosaic::malvar, identity, 16), deep, Demosaic::malvar, identity),
      0.1);
  // Tiles with a large box take another path.
  expect_reference(Samples::noise({{400, 300}, Pattern::grbg, 12, Packing::pfnc}),
                   table_of({64, 40}, [](int x, int y) {
                     return std::array{6.1 * x, 7.3 * y};
                   }));
}

TEST_P(Engines, KeepShadowsApartUntilGammaLiftsThem) {
  // All of these are 0 or 1 in 8 bits. The values are sRGB's, for n / 4095.
  use_grade({.white = 4095, .gamma = {.srgb = true}});
  for (const Demosaic method : methods()) {
    expect_everywhere(render(Samples::flat({{16, 16}, Pattern::rggb, 12}, 5, 10, 20), method),
                      {4, 8, 15, 255});
  }
}

TEST_P(Engines, KeepClippedHighlightsWhiteUnderWhiteBalance) {
  use_grade({64, 1000, {2, 1, 0.7}, saturating});
  for (const Demosaic method : methods()) {
    expect_everywhere(
        render(Samples::flat({{16, 16}, Pattern::gbrg, 10}, 1023, 1023, 1023), method),
        {255, 255, 255, 255});
  }
}

TEST_P(Engines, UnpackEveryBit) {
  for (RawFormat format : every_storage()) {
    format.size = {70, 9};
    format.padded_stride = format.row_bytes() + 3;
    const Samples samples = Samples::noise(format);
    const Image image = render(samples, Demosaic::bilinear, {}, 16);
    const Samples back = Samples::of(format, [&](int x, int y) {
      return static_cast<int>(std::lround(image.at(x, y, 1) / 65535.0 * format.white()));
    });
    EXPECT_EQ(back.values, samples.values) << to_string(format);
  }
}

TEST_P(Engines, ShowRedSitesAsPureRed) {
  for (const Pattern pattern : mosaics) {
    for (const Demosaic method : methods()) {
      SCOPED_TRACE(fmt::format("{} {}", name_of(pattern), name_of(method)));
      expect_everywhere(render(Samples::flat({{70, 38}, pattern}, 255, 0, 0), method),
                        {255, 0, 0, 255});
    }
  }
}

TEST_P(Engines, KeepAFlatColourUpToTheEdge) {
  for (const Size size : {Size{64, 32}, Size{67, 35}}) {
    for (const Demosaic method : methods()) {
      expect_everywhere(render(Samples::flat({size, Pattern::grbg}, 200, 120, 40), method),
                        {200, 120, 40, 255});
    }
  }
}

TEST_P(Engines, KeepABrightRowOnItsRow) {
  for (const int row : {16, 17}) {
    const Samples samples = Samples::of({{40, 36}, Pattern::rggb},
                                        [&](int /*x*/, int y) { return y == row ? 240 : 0; });
    for (const Demosaic method : methods()) {
      const Image image = render(samples, method);
      const auto light = [&](int y) {
        return image.at(20, y, 0) + image.at(20, y, 1) + image.at(20, y, 2);
      };
      EXPECT_GT(light(row), light(row - 1));
      EXPECT_EQ(light(row - 1), light(row + 1));
    }
  }
}

TEST_P(Engines, ShowTheLargestTenBitSampleAsWhite) {
  expect_everywhere(
      render(Samples::flat({{16, 16}, Pattern::bggr, 10}, 1023, 1023, 1023), Demosaic::malvar),
      {255, 255, 255, 255});
}

TEST_P(Engines, KeepABarUprightInPaddedMipiRows) {
  const RawFormat format{{1296, 12}, Pattern::mono, 10, Packing::mipi, 1632};
  const Image image = render(
      Samples::of(format, [](int x, int /*y*/) { return x == 701 ? 1023 : 0; }), Demosaic::malvar);
  for (int y = 0; y < format.size.height; ++y) {
    EXPECT_THAT((std::array{image.at(700, y, 0), image.at(701, y, 0), image.at(702, y, 0)}),
                ElementsAre(0, 255, 0));
  }
}

TEST_P(Engines, ReadBothHalvesOfASideBySideFrame) {
  for (const int width : {1284, 1282}) {
    const Samples whole = Samples::flat({{width, 8}, Pattern::rggb}, 210, 100, 30);
    for (const EyeInfo& eye : split_frame({whole.format}, Split::side_by_side)) {
      for (const Demosaic method : methods()) {
        expect_everywhere(render(whole.bytes(), eye.offset, {eye.format}, method),
                          {210, 100, 30, 255});
      }
    }
  }
}

TEST_P(Engines, TurnAndFlipWithoutChangingColours) {
  const Samples samples = Samples::noise({{40, 24}, Pattern::gbrg});
  const Image upright = render(samples, Demosaic::malvar);
  const auto oriented = [&](Orientation orientation) {
    return render(samples.bytes(), 0, {samples.format, orientation}, Demosaic::malvar);
  };
  EXPECT_EQ(pixel(oriented({Flip::none, Rotation::half}), 39 - 5, 23 - 2), pixel(upright, 5, 2));
  EXPECT_EQ(pixel(oriented({Flip::none, Rotation::quarter}), 23 - 2, 5), pixel(upright, 5, 2));
  EXPECT_EQ(pixel(oriented({Flip::horizontal}), 39 - 5, 2), pixel(upright, 5, 2));
  EXPECT_EQ(pixel(oriented({Flip::vertical, Rotation::three_quarters}), 23 - 2, 39 - 5),
            pixel(upright, 5, 2));
}

TEST_P(Engines, PaintTheBorderWhereMapsAreNotNumbers) {
  const Samples samples = Samples::flat({{80, 40}, Pattern::rggb}, 90, 90, 90);
  RemapTable table = identity_table(samples.format.size);
  table.x[table.index(10, 10)] = std::numeric_limits<float>::quiet_NaN();
  table.y[table.index(11, 10)] = 1e30F;
  table.x[table.index(12, 10)] = -std::numeric_limits<float>::infinity();
  const Image image = render(samples, Demosaic::malvar, table);
  for (const int x : {10, 11, 12}) EXPECT_THAT(pixel(image, x, 10), ElementsAre(0, 0, 0, 255));
  EXPECT_THAT(pixel(image, 13, 10), ElementsAre(90, 90, 90, 255));
}

INSTANTIATE_TEST_SUITE_P(, Engines, every_engine(), testing::PrintToStringParamName());

}  // namespace
}  // namespace stereoscope::test
