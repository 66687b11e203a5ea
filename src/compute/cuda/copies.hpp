#pragma once

#include "compute/cuda/handles.hpp"
#include "image/surface.hpp"

// These queue a copy on a stream. One from or to host memory blocks unless that is pinned. `doing`
// is for the message if it fails.
namespace stereoscope::cuda {

void upload(void* device, const void* host, std::size_t bytes, CUstream stream, const char* doing);
void download(void* host, const void* device, std::size_t bytes, CUstream stream,
              const char* doing);
void fill(void* device, std::uint8_t value, std::size_t bytes, CUstream stream, const char* doing);

struct RowCopy {
  void* to;
  std::size_t to_stride;
  const void* from;
  std::size_t from_stride;
  std::size_t row_bytes;
  std::size_t rows;
};

/// Between any two kinds of memory.
void copy_rows(const RowCopy& copy, CUstream stream, const char* doing);
/// From device rows with no padding.
void copy_to_array(CUarray array, const std::uint8_t* rows, ImageFormat format, CUstream stream);

/// For set-up: blocks until the copy is complete.
DeviceMemory copy_to_device(std::span<const std::byte> bytes, CUstream stream);

}  // namespace stereoscope::cuda
