#include "compute/cuda/copies.hpp"

namespace stereoscope::cuda {

void upload(void* device, const void* host, std::size_t bytes, CUstream stream, const char* doing) {
  check(driver().cuMemcpyHtoDAsync(address_of(device), host, bytes, stream), doing);
}

void download(void* host, const void* device, std::size_t bytes, CUstream stream,
              const char* doing) {
  check(driver().cuMemcpyDtoHAsync(host, address_of(device), bytes, stream), doing);
}

void fill(void* device, std::uint8_t value, std::size_t bytes, CUstream stream, const char* doing) {
  check(driver().cuMemsetD8Async(address_of(device), value, bytes, stream), doing);
}

void copy_rows(const RowCopy& copy, CUstream stream, const char* doing) {
  if (copy.to_stride == copy.row_bytes && copy.from_stride == copy.row_bytes) {
    return check(driver().cuMemcpyAsync(address_of(copy.to), address_of(copy.from),
                                        copy.row_bytes * copy.rows, stream),
                 doing);
  }
  const CUDA_MEMCPY2D rows{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                           .srcDevice = address_of(copy.from),
                           .srcPitch = copy.from_stride,
                           .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                           .dstDevice = address_of(copy.to),
                           .dstPitch = copy.to_stride,
                           .WidthInBytes = copy.row_bytes,
                           .Height = copy.rows};
  check(driver().cuMemcpy2DAsync(&rows, stream), doing);
}

void copy_to_array(CUarray array, const std::uint8_t* rows, ImageFormat format, CUstream stream) {
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = address_of(rows),
                           .srcPitch = format.row_bytes(),
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = array,
                           .WidthInBytes = format.row_bytes(),
                           .Height = static_cast<std::size_t>(format.size.height)};
  check(driver().cuMemcpy2DAsync(&copy, stream), "copy into a texture");
}

DeviceMemory copy_to_device(std::span<const std::byte> bytes, CUstream stream) {
  DeviceMemory memory = allocate_device(bytes.size());
  upload(memory.get(), bytes.data(), bytes.size(), stream, "upload a table");
  check(driver().cuStreamSynchronize(stream), "upload a table");
  return memory;
}

}  // namespace stereoscope::cuda
