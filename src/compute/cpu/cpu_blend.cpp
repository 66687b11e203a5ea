#include "compute/cpu/cpu_blend.hpp"

#include <cstring>
#include <limits>

#include "compute/cpu/cpu_avx2.hpp"
#include "compute/cpu/vectorised.hpp"

namespace stereoscope {
namespace {

template <typename Channel>
void quantise_to(const float* __restrict colours, std::uint8_t* out) {
  constexpr float white = std::numeric_limits<Channel>::max();
  std::array<Channel, 4 * std::size_t{tile_width}> channels;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround does not vectorise
    channels[i] = static_cast<Channel>(static_cast<int>(colours[i] * white + 0.5F));
  }
  std::memcpy(out, channels.data(), sizeof channels);
}

void quantise(const float* colours, int depth, std::uint8_t* out) {
  depth == 8 ? quantise_to<std::uint8_t>(colours, out) : quantise_to<std::uint16_t>(colours, out);
}

/// A pixel to a vector, which is all that NEON and SSE hold.
void blend_singly(const float* upper, const float* lower, const Taps& taps, float* __restrict out) {
  const auto load = [](const float* colour) {
    FloatPixel pixel;
    std::memcpy(&pixel, colour, sizeof pixel);
    return pixel;
  };
  for (std::size_t i = 0; i < tile_width; ++i) {
    const int offset = taps.offsets[i];
    const FloatPixel left = mix(load(upper + offset), load(lower + offset), taps.downward[i]);
    const FloatPixel right =
        mix(load(upper + offset + 4), load(lower + offset + 4), taps.downward[i]);
    const FloatPixel blend = mix(left, right, taps.rightward[i]);
    std::memcpy(out + 4 * i, &blend, sizeof blend);
  }
}

}  // namespace

void blend_row(const float* box, std::ptrdiff_t pitch, const Taps& taps, int depth,
               std::uint8_t* out) {
  if (depth == 8 && avx2::blend_row(box, pitch, taps, out)) return;
  std::array<float, 4 * std::size_t{tile_width}> colours;
  vectorised<blend_singly>(box, box + pitch, taps, colours.data());
  vectorised<quantise>(colours.data(), depth, out);
}

void quantise_row(const float* colours, int depth, std::uint8_t* out) {
  vectorised<quantise>(colours, depth, out);
}

}  // namespace stereoscope
