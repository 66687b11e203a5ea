#pragma once

// Marks pixel maths that the CPU and CUDA engines share. Forced inlining lets the CPU's loops
// vectorise it.
#ifdef __CUDACC__
#define STEREOSCOPE_PORTABLE __host__ __device__ __forceinline__
#elif defined(_MSC_VER)
#define STEREOSCOPE_PORTABLE __forceinline
#else
#define STEREOSCOPE_PORTABLE [[gnu::always_inline]] inline
#endif
