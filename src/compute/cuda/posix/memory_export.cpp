#include "compute/cuda/memory_export.hpp"

#include <unistd.h>

#include "compute/gl/context.hpp"

namespace stereoscope::cuda {
namespace {

void close_descriptor(int descriptor) noexcept { close(descriptor); }

}  // namespace

CUmemAllocationProp exportable_allocation() {
  CUmemAllocationProp kind{};
  kind.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  return kind;
}

gl::MemoryObject export_to_gl(CUmemGenericAllocationHandle allocation, std::size_t bytes) {
  gl::MemoryObject memory = gl::make_memory_object(GLAD_GL_EXT_memory_object_fd != 0);
  int number = 0;
  check_export(driver().cuMemExportToShareableHandle(&number, allocation,
                                                     CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
               "cuMemExportToShareableHandle");
  UniqueHandle<int, close_descriptor> descriptor(number);
  glImportMemoryFdEXT(memory.get(), bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, number);
  gl::check("import CUDA's memory");
  // An import takes the descriptor.
  descriptor.release();
  return memory;
}

}  // namespace stereoscope::cuda
