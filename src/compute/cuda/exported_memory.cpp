#include "compute/cuda/exported_memory.hpp"

#include "compute/cuda/device.hpp"
#include "compute/cuda/memory_export.hpp"

namespace stereoscope::cuda {

void check_export(CUresult result, const char* function) {
  if (result == CUDA_SUCCESS) return;
  throw Error({ErrorKind::device, "interop"},
              "CUDA cannot export memory here ({} gave error {}). Use another --interop.", function,
              static_cast<int>(result));
}

/// Releases as much as has been made.
struct ExportedMemory::Parts final : Immovable {
  ~Parts() override {
    const Driver& calls = driver_for_cleanup();
    if (mapped) warn_on_failure(calls.cuMemUnmap(address, bytes), "unmap shared memory");
    if (address != 0) warn_on_failure(calls.cuMemAddressFree(address, bytes), "free shared memory");
    if (allocation != 0) warn_on_failure(calls.cuMemRelease(allocation), "free shared memory");
  }

  std::size_t bytes = 0;
  CUmemGenericAllocationHandle allocation = 0;
  CUdeviceptr address = 0;
  bool mapped = false;
};

ExportedMemory::ExportedMemory(std::size_t least_bytes) : parts_(std::make_unique<Parts>()) {
  const Driver& calls = driver();
  CUmemAllocationProp kind = exportable_allocation();
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  kind.location.id = current_device().value_or(0);
  std::size_t grain = 0;
  check_export(calls.cuMemGetAllocationGranularity(&grain, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
               "cuMemGetAllocationGranularity");
  const std::size_t bytes = parts_->bytes = round_up(least_bytes, grain);
  check_export(calls.cuMemCreate(&parts_->allocation, bytes, &kind, 0), "cuMemCreate");
  check_export(calls.cuMemAddressReserve(&parts_->address, bytes, 0, 0, 0), "cuMemAddressReserve");
  check_export(calls.cuMemMap(parts_->address, bytes, 0, parts_->allocation, 0), "cuMemMap");
  parts_->mapped = true;
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check_export(calls.cuMemSetAccess(parts_->address, bytes, &access, 1), "cuMemSetAccess");
}

ExportedMemory::~ExportedMemory() = default;

std::uint8_t* ExportedMemory::data() const { return pointer_to(parts_->address); }

std::size_t ExportedMemory::size() const { return parts_->bytes; }

gl::MemoryObject ExportedMemory::import_into_gl() const {
  return export_to_gl(parts_->allocation, size());
}

}  // namespace stereoscope::cuda
