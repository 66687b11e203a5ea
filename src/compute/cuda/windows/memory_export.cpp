#include "compute/cuda/memory_export.hpp"

#include "compute/gl/context.hpp"
#include "os/windows/win32.hpp"

// After windows.h.
#include <winternl.h>

namespace stereoscope::cuda {

CUmemAllocationProp exportable_allocation() {
  // CUDA requires these. With no name and no descriptor, the handle is this process's alone.
  static OBJECT_ATTRIBUTES attributes{.Length = sizeof(OBJECT_ATTRIBUTES)};
  CUmemAllocationProp kind{};
  kind.requestedHandleTypes = CU_MEM_HANDLE_TYPE_WIN32;
  kind.win32HandleMetaData = &attributes;
  return kind;
}

gl::MemoryObject export_to_gl(CUmemGenericAllocationHandle allocation, std::size_t bytes) {
  gl::MemoryObject memory = gl::make_memory_object(GLAD_GL_EXT_memory_object_win32 != 0);
  HANDLE exported = nullptr;
  check_export(driver().cuMemExportToShareableHandle(static_cast<void*>(&exported), allocation,
                                                     CU_MEM_HANDLE_TYPE_WIN32, 0),
               "cuMemExportToShareableHandle");
  // An import does not take the handle.
  const win32::Handle handle(exported);
  glImportMemoryWin32HandleEXT(memory.get(), bytes, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, exported);
  gl::check("import CUDA's memory");
  return memory;
}

}  // namespace stereoscope::cuda
