#include "compute/opencv/opencv_input.hpp"

namespace stereoscope {
namespace {

constexpr int block_threads = 256;

template <typename Sample>
__device__ Sample* row_of(const DevicePlane& plane, int y) {
  return reinterpret_cast<Sample*>(plane.data + y * static_cast<std::ptrdiff_t>(plane.stride));
}

template <typename Sample>
constexpr float full_scale = static_cast<Sample>(~0U);

template <typename Sample>
struct alignas(4 * sizeof(Sample)) Pixel {
  Sample red, green, blue, alpha;
};

template <typename Sample>
__device__ void store(const Rgb& colour, const DevicePlane& plane, int x, int y) {
  const auto level = [](float value) {
    return static_cast<Sample>(__float2uint_rn(value * full_scale<Sample>));
  };
  row_of<Pixel<Sample>>(plane, y)[x] = {level(colour.red), level(colour.green), level(colour.blue),
                                        level(1)};
}

dim3 grid_for(const DevicePlane& plane) {
  return dim3(divide_up(plane.size.width, block_threads), plane.size.height);
}

template <typename Sample>
__global__ void unpack(const SampleReader source, const DevicePlane plane) {
  const int x = blockIdx.x * block_threads + threadIdx.x;
  const int y = blockIdx.y;
  if (x >= plane.size.width) return;
  if (source.raw.format.pattern == Pattern::rgb)
    return store<Sample>(source.pixel(x, y), plane, x, y);
  row_of<Sample>(plane, y)[x] = __float2uint_rn(source.inside(x, y) * full_scale<Sample>);
}

__global__ void deep_malvar(const SampleReader source, const DevicePlane colour) {
  const int x = blockIdx.x * block_threads + threadIdx.x;
  if (x >= colour.size.width) return;
  store<std::uint16_t>(source_colour<Demosaic::malvar>(source, x, blockIdx.y), colour, x,
                       blockIdx.y);
}

template <typename Sample>
__global__ void apply_tone(const Tone tone, const DevicePlane from, const DevicePlane to) {
  const int x = blockIdx.x * block_threads + threadIdx.x;
  if (x >= from.size.width) return;
  constexpr float scale = 1 / full_scale<std::uint16_t>;
  const Pixel<std::uint16_t> pixel = row_of<Pixel<std::uint16_t>>(from, blockIdx.y)[x];
  const Rgb colour{pixel.red * scale, pixel.green * scale, pixel.blue * scale};
  store<Sample>(tone.active ? tone.apply(colour) : colour, to, x, blockIdx.y);
}

/// Block row `i` fills the margin's `i`th row, and its `i`th column.
template <typename Sample>
__global__ void mirror_margin(const DevicePlane plane, int margin) {
  const Size size = plane.size;
  const int along = static_cast<int>(blockIdx.x * block_threads + threadIdx.x) - margin;
  const int line = static_cast<int>(blockIdx.y) - margin;
  const auto fill = [&](int x, int y) {
    row_of<Sample>(plane, y)[x] =
        row_of<Sample>(plane, mirror(y, size.height))[mirror(x, size.width)];
  };
  if (along < size.width + margin) fill(along, line < 0 ? line : size.height + line);
  if (along >= 0 && along < size.height) fill(line < 0 ? line : size.width + line, along);
}

}  // namespace

cudaError_t launch_unpack(const SampleReader& source, const DevicePlane& plane,
                          cudaStream_t stream) {
  const auto kernel = plane.depth == 8 ? unpack<std::uint8_t> : unpack<std::uint16_t>;
  kernel<<<grid_for(plane), block_threads, 0, stream>>>(source, plane);
  return cudaGetLastError();
}

cudaError_t launch_deep_malvar(const SampleReader& source, const DevicePlane& colour,
                               cudaStream_t stream) {
  deep_malvar<<<grid_for(colour), block_threads, 0, stream>>>(source, colour);
  return cudaGetLastError();
}

cudaError_t launch_tone(const Tone& tone, const DevicePlane& from, const DevicePlane& to,
                        cudaStream_t stream) {
  const auto kernel = to.depth == 8 ? apply_tone<std::uint8_t> : apply_tone<std::uint16_t>;
  kernel<<<grid_for(from), block_threads, 0, stream>>>(tone, from, to);
  return cudaGetLastError();
}

cudaError_t launch_mirror_margin(const DevicePlane& plane, int margin, cudaStream_t stream) {
  const int longest = max(plane.size.width, plane.size.height) + 2 * margin;
  const dim3 grid(divide_up(longest, block_threads), 2 * margin);
  const auto kernel = plane.depth == 8 ? mirror_margin<std::uint8_t> : mirror_margin<std::uint16_t>;
  kernel<<<grid, block_threads, 0, stream>>>(plane, margin);
  return cudaGetLastError();
}

}  // namespace stereoscope
