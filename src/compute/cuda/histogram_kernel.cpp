#include "compute/cuda/histogram_kernel.hpp"

#include "compute/cuda/kernel.hpp"
#include "embedded/histogram_kernel_fatbin.hpp"

namespace stereoscope {

void launch_histogram(const RawView& frame, ChannelCounts* counts, CUstream stream) {
  static const cuda::KernelFile file(embedded::histogram_kernel_fatbin());
  static const cuda::Kernel<histogram_kernel::CountRows> count_rows(file, "count_rows");
  const int blocks = divide_up(frame.format.size.height, 2 * histogram_kernel::rows_per_block);
  count_rows.launch({{blocks, 2}, {histogram_kernel::block_threads, 1}}, stream,
                    "count a histogram", frame, counts);
}

}  // namespace stereoscope
