#include "compute/cuda/exported_memory.hpp"

#include <cuda.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/log.hpp"
#include "compute/cuda/handles.hpp"

namespace stereoscope::cuda {
namespace {

template <typename Function, typename... Args>
CUresult call_driver(const char* name, Args... args) {
  auto* function = reinterpret_cast<Function*>(driver_function(name));
  return function != nullptr ? function(args...) : CUDA_ERROR_NOT_FOUND;
}

template <typename Function, typename... Args>
void require_driver(const char* name, Args... args) {
  if (const CUresult result = call_driver<Function>(name, args...); result != CUDA_SUCCESS) {
    throw Error({ErrorKind::device, "interop"},
                "CUDA cannot export memory here ({} gave error {}). Use another --interop.", name,
                static_cast<int>(result));
  }
}

template <typename Function, typename... Args>
void release_with(const char* name, Args... args) noexcept {
  if (const CUresult result = call_driver<Function>(name, args...); result != CUDA_SUCCESS)
    log::debug("{} gave error {}", name, static_cast<int>(result));
}

void close_descriptor(int descriptor) noexcept { close(descriptor); }

}  // namespace

/// Releases as much as has been made.
struct ExportedMemory::Parts final : Immovable {
  ~Parts() override {
    if (mapped) release_with<decltype(cuMemUnmap)>("cuMemUnmap", address, bytes);
    if (address != 0) release_with<decltype(cuMemAddressFree)>("cuMemAddressFree", address, bytes);
    if (allocation != 0) release_with<decltype(cuMemRelease)>("cuMemRelease", allocation);
  }

  std::size_t bytes = 0;
  CUmemGenericAllocationHandle allocation = 0;
  CUdeviceptr address = 0;
  bool mapped = false;
};

ExportedMemory::ExportedMemory(std::size_t least_bytes) : parts_(std::make_unique<Parts>()) {
  CUmemAllocationProp kind{};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  check(cudaGetDevice(&kind.location.id), "find its GPU");
  std::size_t grain = 0;
  require_driver<decltype(cuMemGetAllocationGranularity)>("cuMemGetAllocationGranularity", &grain,
                                                          &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  const std::size_t bytes = parts_->bytes = round_up(least_bytes, grain);
  require_driver<decltype(cuMemCreate)>("cuMemCreate", &parts_->allocation, bytes, &kind, 0U);
  require_driver<decltype(cuMemAddressReserve)>("cuMemAddressReserve", &parts_->address, bytes, 0U,
                                                0U, 0U);
  require_driver<decltype(cuMemMap)>("cuMemMap", parts_->address, bytes, 0U, parts_->allocation,
                                     0U);
  parts_->mapped = true;
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  require_driver<decltype(cuMemSetAccess)>("cuMemSetAccess", parts_->address, bytes, &access, 1U);
}

ExportedMemory::~ExportedMemory() = default;

std::uint8_t* ExportedMemory::data() const {
  return reinterpret_cast<std::uint8_t*>(parts_->address);  // NOLINT(*-int-to-ptr): CUDA's own type
}

std::size_t ExportedMemory::size() const { return parts_->bytes; }

gl::MemoryObject ExportedMemory::import_into_gl() const {
  int number = 0;
  require_driver<decltype(cuMemExportToShareableHandle)>(
      "cuMemExportToShareableHandle", &number, parts_->allocation,
      CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0U);
  UniqueHandle<int, close_descriptor> descriptor(number);
  gl::MemoryObject memory = gl::import_memory(number, size());
  descriptor.release();
  return memory;
}

}  // namespace stereoscope::cuda
