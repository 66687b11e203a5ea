#pragma once

#include <cstddef>

// One binary for any x86-64, with AVX2 where the processor has it. Sanitizers cannot run the
// resolver, which starts before they do.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#if __GNUC__ >= 12
#define STEREOSCOPE_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#else
// GCC 11 cannot ask for the whole level, so it does without fused multiply-add.
#define STEREOSCOPE_VECTORISED [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#endif
#elif defined(__aarch64__)
// Every arm64 processor has NEON. A loop is vectorised only once all that it calls is inlined.
#define STEREOSCOPE_VECTORISED [[gnu::flatten]]
#else
#define STEREOSCOPE_VECTORISED
#endif

// Before a loop: no turn reads what another writes.
#if defined(__GNUC__) && !defined(__clang__)
#define STEREOSCOPE_INDEPENDENT _Pragma("GCC ivdep")
#else
#define STEREOSCOPE_INDEPENDENT
#endif

namespace stereoscope {

inline constexpr std::size_t cache_line = 64;

/// Red, green, blue and alpha, in one register.
using FloatPixel = float __attribute__((vector_size(16)));

}  // namespace stereoscope
