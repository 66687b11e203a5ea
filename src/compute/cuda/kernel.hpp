#pragma once

#include <array>
#include <span>
#include <string>

#include "base/size.hpp"
#include "compute/cuda/driver.hpp"

// nvcc compiles each .cu file to device code alone, and the build embeds that. A kernel is found by
// its name; the header beside its file has its type, which both sides are held to.
namespace stereoscope::cuda {

/// The embedded code of one .cu file. It serves every GPU, and stays loaded.
class KernelFile {
 public:
  explicit KernelFile(std::span<const unsigned char> fatbin) {
    check(driver().cuLibraryLoadData(&library_, fatbin.data(), nullptr, nullptr, 0, nullptr,
                                     nullptr, 0),
          "load its kernels");
  }

  [[nodiscard]] CUkernel find(const std::string& name) const {
    CUkernel kernel = nullptr;
    check(driver().cuLibraryGetKernel(&kernel, library_, name.c_str()), "load its kernels");
    return kernel;
  }

 private:
  CUlibrary library_ = nullptr;
};

struct Grid {
  Size blocks;
  Size threads;  ///< In a block.
  std::size_t shared_bytes = 0;

  /// A thread for each cell of `cells`.
  static Grid over(Size cells, Size threads) {
    return {{divide_up(cells.width, threads.width), divide_up(cells.height, threads.height)},
            threads};
  }
};

template <typename Signature>
class Kernel;

template <typename... Args>
class Kernel<void(Args...)> {
 public:
  Kernel(const KernelFile& file, const std::string& name) : kernel_(file.find(name)) {}

  /// Queues it. `doing` is for the message if that fails.
  void launch(const Grid& grid, CUstream stream, const char* doing, Args... args) const {
    std::array<void*, sizeof...(Args)> arguments{static_cast<void*>(&args)...};
    check(driver().cuLaunchKernel(reinterpret_cast<CUfunction>(kernel_), grid.blocks.width,
                                  grid.blocks.height, 1, grid.threads.width, grid.threads.height, 1,
                                  static_cast<unsigned>(grid.shared_bytes), stream,
                                  arguments.data(), nullptr),
          doing);
  }

 private:
  CUkernel kernel_;
};

}  // namespace stereoscope::cuda
