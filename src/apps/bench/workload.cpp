#include "apps/bench/workload.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/error.hpp"
#include "compute/maths/reference.hpp"
#include "io/calib/load_calibration.hpp"
#include "rig/geometry/calibration.hpp"

namespace stereoscope::bench {
namespace {

/// A 70 degree lens with barrel distortion; the right camera is turned about a degree each way.
std::string rig_for(Size size) {
  const double focal = 0.7 * std::max(size.width, size.height);
  return fmt::format(
      "M1: [{0}, 0, {1}, 0, {0}, {2}, 0, 0, 1]\nD1: [-0.25, 0.08, 0.0005, -0.0004, 0]\n"
      "M2: [{0}, 0, {3}, 0, {0}, {4}, 0, 0, 1]\nD2: [-0.24, 0.07, -0.0003, 0.0006, 0]\n"
      "R: [0.012, -0.015, 0.02]\nT: [-0.12, 0.001, 0.002]\n",
      focal, 0.505 * size.width, 0.495 * size.height, 0.493 * size.width, 0.507 * size.height);
}

/// Waves that differ by colour and by `seed`, under noise.
void paint(std::uint8_t* frame, Size size, unsigned seed) {
  std::minstd_rand noise(seed + 1);
  const auto wave = [&](int position, int channel) {
    return static_cast<int>(
        55 * std::sin(position * (0.011 + 0.007 * channel) + 1.7 * seed + 2.1 * channel));
  };
  std::array<std::vector<int>, 3> across;
  for (int channel = 0; channel < 3; ++channel) {
    for (int x = 0; x < size.width; ++x) across.at(channel).push_back(wave(x, channel));
  }
  for (int y = 0; y < size.height; ++y) {
    const std::array<int, 3> down{wave(y, 2), wave(y, 0), wave(y, 1)};
    for (int x = 0; x < size.width; ++x) {
      const int channel = (x & 1) + (y & 1);
      *frame++ = static_cast<std::uint8_t>(120 + across.at(channel)[x] + down.at(channel) +
                                           static_cast<int>(noise() % 16));
    }
  }
}

}  // namespace

Workload::Workload(Size size)
    : format_{size, Pattern::rggb},
      tables_(load_calibration({}, {size, size}, {.built_in = rig_for(size)}).tables) {
  unsigned seed = 0;
  for (std::size_t input = 0; input < inputs; ++input) {
    std::vector<std::uint8_t>& pair = inputs_.emplace_back(pair_bytes());
    for (std::size_t eye = 0; eye < max_eyes; ++eye) paint(&pair[eye_offset(eye)], size, seed++);
  }
}

ColourSettings Workload::colour() {
  return {.black = 4,
          .white = 250,
          .white_balance = WhiteBalance{1.3, 1.15},
          .matrix = ColourMatrix{1.6, -0.45, -0.15, -0.25, 1.45, -0.2, 0.05, -0.5, 1.45},
          .gamma = Gamma{.srgb = true}};
}

PipelineSetup Workload::setup() const {
  return {.eyes = {{format_, {}, tables_[0]}, {format_, {}, tables_[1]}},
          .buffer_bytes = pair_bytes(),
          .buffers = inputs,
          .destination = Destination::textures,
          .has_gl_context = true};
}

SourceInfo Workload::info() const {
  SourceInfo info{.pairs = inputs, .calibration = rig_for(format_.size)};
  for (std::size_t eye = 0; eye < max_eyes; ++eye) info.add_eye({format_});
  return info;
}

std::vector<FramePair> Workload::load(FramePool& pool, std::size_t count) const {
  std::vector<FramePair> pairs;
  for (std::size_t index = 0; index < count; ++index) {
    const BufferLease buffer = pool.acquire();
    std::ranges::copy(bytes(index % inputs), buffer.data());
    pairs.push_back(
        {{{{buffer, eye_offset(0), format_}, {buffer, eye_offset(1), format_}}}, index});
  }
  return pairs;
}

void Workload::check(std::string_view row, const Image& output, const Frame& input, std::size_t eye,
                     Demosaic method, Tolerance tolerance, const Grade& grade) const {
  const Reference reference(input.view(), method, grade);
  constexpr float edge = 4;
  const RemapTable& map = table(eye);
  // For `best`, the reference works through some hundred sites for each pixel.
  const std::size_t checked =
      std::min<std::size_t>(20'000, map.size.area() / 16) / (method == Demosaic::best ? 40 : 1);
  const auto near_edge = [](float position, int length) {
    return position < edge || position > static_cast<float>(length) - 1 - edge;
  };
  std::minstd_rand random(static_cast<unsigned>(eye) + 1);
  for (std::size_t i = 0; i < checked; ++i) {
    const auto x = static_cast<int>(random() % map.size.width);
    const auto y = static_cast<int>(random() % map.size.height);
    const float source_x = map.x[map.index(x, y)];
    const float source_y = map.y[map.index(x, y)];
    if (!tolerance.edges &&
        (near_edge(source_x, format_.size.width) || near_edge(source_y, format_.size.height)))
      continue;
    const Reference::Colour expected = reference.colour(source_x, source_y);
    for (int channel = 0; channel < 3; ++channel) {
      if (std::abs(output.at(x, y, channel) - 255 * expected.at(channel)) <= tolerance.levels)
        continue;
      throw Error(
          "{} is wrong: channel {} at ({}, {}) of the {} eye is {}, not {:.1f}. Please report this "
          "with `stereoscope info`.",
          row, channel, x, y, eye_name(eye), output.at(x, y, channel), 255 * expected.at(channel));
    }
  }
}

}  // namespace stereoscope::bench
