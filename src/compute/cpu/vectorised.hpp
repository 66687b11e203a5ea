#pragma once

#include <cstddef>
#include <utility>

// What the cpu engine asks of GCC and Clang. Another compiler gets plain C++, and slower code.
// NOLINTBEGIN(cppcoreguidelines-macro-usage)
#ifdef __GNUC__
#define STEREOSCOPE_FLATTEN [[gnu::flatten]]
#define STEREOSCOPE_PRAGMA(text) _Pragma(#text)
#else
#define STEREOSCOPE_FLATTEN
#define STEREOSCOPE_PRAGMA(text)
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define STEREOSCOPE_AVX2 [[gnu::target("avx2,fma,bmi,bmi2,lzcnt,popcnt")]]
#endif

/// Before a loop.
#define STEREOSCOPE_UNROLL(turns) STEREOSCOPE_PRAGMA(GCC unroll turns)

/// Before a loop: no turn reads what another writes.
#ifdef __clang__
#define STEREOSCOPE_INDEPENDENT
#else
#define STEREOSCOPE_INDEPENDENT STEREOSCOPE_PRAGMA(GCC ivdep)
#endif
// NOLINTEND(cppcoreguidelines-macro-usage)

namespace stereoscope {

inline constexpr std::size_t cache_line = 64;

#ifdef STEREOSCOPE_AVX2
inline bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
}

template <auto Function, typename... Args>
STEREOSCOPE_AVX2 STEREOSCOPE_FLATTEN void with_avx2(Args&&... args) {
  Function(std::forward<Args>(args)...);
}
#endif

/// A loop is vectorised only once all that it calls is inlined.
template <auto Function, typename... Args>
STEREOSCOPE_FLATTEN void with_any_processor(Args&&... args) {
  Function(std::forward<Args>(args)...);
}

/// Calls `Function`, compiled for AVX2 if the processor has it: one binary serves any x86-64. Every
/// arm64 processor has NEON. GCC's `target_clones` would need a loader that Windows lacks.
/// Through std::invoke, GCC would not inline what `Function` calls.
template <auto Function, typename... Args>
void vectorised(Args&&... args) {
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
  // Flattened, these builds would take minutes longer.
  Function(std::forward<Args>(args)...);
#else
#ifdef STEREOSCOPE_AVX2
  if (has_avx2()) return with_avx2<Function>(std::forward<Args>(args)...);
#endif
  with_any_processor<Function>(std::forward<Args>(args)...);
#endif
}

#ifdef __GNUC__
/// Red, green, blue and alpha, in one register.
using FloatPixel = float __attribute__((vector_size(16)));

inline FloatPixel mix(FloatPixel from, FloatPixel to, float share) {
  return from + share * (to - from);
}

template <bool ToWrite = false>
void prefetch(const void* place) {
  __builtin_prefetch(place, ToWrite ? 1 : 0);
}
#else
struct FloatPixel {
  float red, green, blue, alpha;
};

inline FloatPixel mix(FloatPixel from, FloatPixel to, float share) {
  return {from.red + share * (to.red - from.red), from.green + share * (to.green - from.green),
          from.blue + share * (to.blue - from.blue), from.alpha + share * (to.alpha - from.alpha)};
}

template <bool ToWrite = false>
void prefetch(const void* /*place*/) {}
#endif

}  // namespace stereoscope
