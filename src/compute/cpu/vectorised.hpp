#pragma once

// One binary for any x86-64, with AVX2 where the processor has it. Sanitizers cannot run the
// resolver, which starts before they do.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define STEREOSCOPE_VECTORISED [[gnu::target_clones("arch=x86-64-v3", "default"), gnu::flatten]]
#elif defined(__aarch64__)
// Every arm64 processor has NEON. A loop is vectorised only once all that it calls is inlined.
#define STEREOSCOPE_VECTORISED [[gnu::flatten]]
#else
#define STEREOSCOPE_VECTORISED
#endif
