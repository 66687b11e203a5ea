// Runs a CUDA kernel of its own on each pair: the mean difference between the eyes' greens.
// Its arguments are Stereoscope's, as: demo --frames 10
#include <iostream>
#include <stereoscope/capture.hpp>

__global__ void add_differences(stereoscope::EyeImage left, stereoscope::EyeImage right,
                                unsigned long long* total) {
  const std::size_t row = blockIdx.x * left.stride;
  unsigned sum = 0;
  for (int x = threadIdx.x; x < left.size.width; x += blockDim.x)
    sum += abs(left.pixels[row + 4 * x + 1] - right.pixels[row + 4 * x + 1]);
  atomicAdd(total, sum);
}

void check(cudaError_t result) {
  if (result != cudaSuccess) throw std::runtime_error(cudaGetErrorString(result));
}

int main(int count, char** words) try {
  stereoscope::StereoCapture capture(stereoscope::parse_options({words + 1, words + count}),
                                     {.destination = stereoscope::Destination::device});
  unsigned long long* memory = nullptr;
  check(cudaMalloc(&memory, sizeof *memory));
  const std::unique_ptr<unsigned long long, decltype(&cudaFree)> total(memory, cudaFree);

  while (const std::optional<stereoscope::StereoPair> pair = capture.next()) {
    const stereoscope::EyeImage& left = pair->left;
    if (left.depth != 8 || pair->right.size != left.size)
      throw std::runtime_error("this example needs two 8-bit eyes of one size.");
    auto* stream = static_cast<cudaStream_t>(pair->stream);
    unsigned long long sum = 0;
    check(cudaMemsetAsync(total.get(), 0, sizeof sum, stream));
    add_differences<<<left.size.height, 64, 0, stream>>>(left, pair->right, total.get());
    check(cudaGetLastError());
    check(cudaMemcpyAsync(&sum, total.get(), sizeof sum, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    std::cout << pair->index << ' ' << static_cast<double>(sum) / left.size.width / left.size.height
              << '\n';
  }
  return 0;
} catch (const std::runtime_error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
