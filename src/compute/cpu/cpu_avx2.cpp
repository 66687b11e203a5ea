#include "compute/cpu/cpu_avx2.hpp"

#include "compute/cpu/vectorised.hpp"

#ifdef STEREOSCOPE_AVX2
#include <immintrin.h>

#include <cstring>

// NOLINTBEGIN(portability-simd-intrinsics): each caller has the portable form
namespace stereoscope::avx2 {
namespace {

using Vector = float __attribute__((vector_size(32)));

STEREOSCOPE_AVX2 void transpose(const float* planes, std::ptrdiff_t count, float* out) {
  const __m256 alpha = _mm256_set1_ps(1);
  for (std::ptrdiff_t i = 0; i < count; i += 8, out += 32) {
    const __m256 red = _mm256_loadu_ps(planes + i);
    const __m256 green = _mm256_loadu_ps(planes + count + i);
    const __m256 blue = _mm256_loadu_ps(planes + 2 * count + i);
    const __m256 low_rg = _mm256_unpacklo_ps(red, green);
    const __m256 high_rg = _mm256_unpackhi_ps(red, green);
    const __m256 low_ba = _mm256_unpacklo_ps(blue, alpha);
    const __m256 high_ba = _mm256_unpackhi_ps(blue, alpha);
    // Each of these holds pixels n and n + 4.
    const __m256 first = _mm256_shuffle_ps(low_rg, low_ba, 0x44);
    const __m256 second = _mm256_shuffle_ps(low_rg, low_ba, 0xEE);
    const __m256 third = _mm256_shuffle_ps(high_rg, high_ba, 0x44);
    const __m256 fourth = _mm256_shuffle_ps(high_rg, high_ba, 0xEE);
    _mm256_storeu_ps(out, _mm256_permute2f128_ps(first, second, 0x20));
    _mm256_storeu_ps(out + 8, _mm256_permute2f128_ps(third, fourth, 0x20));
    _mm256_storeu_ps(out + 16, _mm256_permute2f128_ps(first, second, 0x31));
    _mm256_storeu_ps(out + 24, _mm256_permute2f128_ps(third, fourth, 0x31));
  }
}

STEREOSCOPE_AVX2 __m256 between(__m256 from, __m256 to, __m256 share) {
  return _mm256_fmadd_ps(share, to - from, from);
}

/// Pixels `N` and `N + 4` of eight, as levels of 255. That is the order which packing keeps.
template <std::size_t N>
STEREOSCOPE_AVX2 __m256i levels(const std::array<Vector, 8>& sides, __m256 rightward) {
  const __m256 blend = between(_mm256_permute2f128_ps(sides[N], sides[N + 4], 0x20),
                               _mm256_permute2f128_ps(sides[N], sides[N + 4], 0x31),
                               _mm256_permute_ps(rightward, N * 0x55));
  return _mm256_cvttps_epi32(_mm256_fmadd_ps(blend, _mm256_set1_ps(255), _mm256_set1_ps(0.5F)));
}

STEREOSCOPE_AVX2 void blend_down_then_across(const float* upper, const float* lower,
                                             const Taps& taps, std::uint8_t* out) {
  for (std::size_t i = 0; i < tile_width; i += 8) {
    std::array<Vector, 8> sides;  // Each pixel's left and right.
    STEREOSCOPE_UNROLL(8)
    for (std::size_t k = 0; k < 8; ++k) {
      const std::ptrdiff_t offset = taps.offsets[i + k];
      sides[k] = between(_mm256_loadu_ps(upper + offset), _mm256_loadu_ps(lower + offset),
                         _mm256_set1_ps(taps.downward[i + k]));
    }
    const __m256 x = _mm256_loadu_ps(&taps.rightward[i]);
    const __m256i bytes =
        _mm256_packus_epi16(_mm256_packs_epi32(levels<0>(sides, x), levels<1>(sides, x)),
                            _mm256_packs_epi32(levels<2>(sides, x), levels<3>(sides, x)));
    std::memcpy(out + 4 * i, &bytes, sizeof bytes);
  }
}

}  // namespace

bool interleave(const float* planes, std::ptrdiff_t count, float* out) {
  if (!has_avx2()) return false;
  transpose(planes, count, out);
  return true;
}

bool blend_row(const float* box, std::ptrdiff_t pitch, const Taps& taps, std::uint8_t* out) {
  if (!has_avx2()) return false;
  blend_down_then_across(box, box + pitch, taps, out);
  return true;
}

}  // namespace stereoscope::avx2
// NOLINTEND(portability-simd-intrinsics)
#else
namespace stereoscope::avx2 {

bool interleave(const float* /*planes*/, std::ptrdiff_t /*count*/, float* /*out*/) { return false; }

bool blend_row(const float* /*box*/, std::ptrdiff_t /*pitch*/, const Taps& /*taps*/,
               std::uint8_t* /*out*/) {
  return false;
}

}  // namespace stereoscope::avx2
#endif
