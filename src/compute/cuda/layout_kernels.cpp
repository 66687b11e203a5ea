#include "compute/cuda/layout_kernels.hpp"

#include "compute/cuda/kernel.hpp"
#include "embedded/layout_kernels_fatbin.hpp"

namespace stereoscope {
namespace {

const cuda::KernelFile& layout_file() {
  static const cuda::KernelFile file(embedded::layout_kernels_fatbin());
  return file;
}

}  // namespace

void launch_numbering(std::uint32_t* words, std::size_t count, CUstream stream) {
  static const cuda::Kernel<NumberingKernel> number_words(layout_file(), "number_words");
  number_words.launch(cuda::Grid::over({static_cast<int>(count), 1}, {256, 1}), stream,
                      "run its kernel", words, count);
}

void launch_rows_to_tiles(const std::uint8_t* rows, const Surface& tiles, CUstream stream) {
  static const cuda::Kernel<TilingKernel> rows_to_tiles(layout_file(), "rows_to_tiles");
  rows_to_tiles.launch(cuda::Grid::over(tiles.format.size, {16, 16}), stream, "copy into a texture",
                       rows, tiles);
}

}  // namespace stereoscope
