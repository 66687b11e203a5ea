#pragma once

// Before CUDA's header, which would otherwise bring in the system's OpenGL header.
#include <glad/gl.h>

#include <cuda.h>
#include <cudaGL.h>

#include <string>

#include "base/error.hpp"
#include "os/shared_library.hpp"

// NVIDIA's driver is loaded at run time, so that one program runs with or without it. CUDA's
// runtime library is not used: on Windows, only Microsoft's compiler can link it.
namespace stereoscope::cuda {

/// The driver's functions. CUDA 12.0 has all that are not marked.
struct Driver {
  explicit Driver(SharedLibrary loaded) : library(std::move(loaded)) {}

  SharedLibrary library;
  // NOLINTBEGIN(readability-identifier-naming): the driver's names
  STEREOSCOPE_IMPORT(library, cuInit);
  STEREOSCOPE_IMPORT(library, cuGetErrorString);
  STEREOSCOPE_IMPORT(library, cuDeviceGetCount);
  STEREOSCOPE_IMPORT(library, cuDeviceGetName);
  STEREOSCOPE_IMPORT(library, cuDeviceGetAttribute);
  STEREOSCOPE_IMPORT(library, cuDeviceGetPCIBusId);
  STEREOSCOPE_IMPORT(library, cuDevicePrimaryCtxRetain);
  STEREOSCOPE_IMPORT(library, cuCtxGetCurrent);
  STEREOSCOPE_IMPORT(library, cuCtxSetCurrent);
  STEREOSCOPE_IMPORT(library, cuCtxPushCurrent);
  STEREOSCOPE_IMPORT(library, cuCtxPopCurrent);
  STEREOSCOPE_IMPORT(library, cuCtxGetDevice);
  STEREOSCOPE_IMPORT(library, cuCtxGetApiVersion);
  STEREOSCOPE_IMPORT(library, cuCtxSynchronize);
  STEREOSCOPE_IMPORT(library, cuStreamCreate);
  STEREOSCOPE_IMPORT(library, cuStreamDestroy);
  STEREOSCOPE_IMPORT(library, cuStreamQuery);
  STEREOSCOPE_IMPORT(library, cuStreamSynchronize);
  STEREOSCOPE_IMPORT(library, cuStreamWaitEvent);
  STEREOSCOPE_IMPORT(library, cuEventCreate);
  STEREOSCOPE_IMPORT(library, cuEventDestroy);
  STEREOSCOPE_IMPORT(library, cuEventRecord);
  STEREOSCOPE_IMPORT(library, cuEventQuery);
  STEREOSCOPE_IMPORT(library, cuEventSynchronize);
  STEREOSCOPE_IMPORT(library, cuMemGetInfo);
  STEREOSCOPE_IMPORT(library, cuMemAlloc);
  STEREOSCOPE_IMPORT(library, cuMemFree);
  STEREOSCOPE_IMPORT(library, cuMemHostAlloc);
  STEREOSCOPE_IMPORT(library, cuMemFreeHost);
  STEREOSCOPE_IMPORT(library, cuMemHostRegister);
  STEREOSCOPE_IMPORT(library, cuMemHostUnregister);
  STEREOSCOPE_IMPORT(library, cuPointerGetAttributes);
  STEREOSCOPE_IMPORT(library, cuMemcpyHtoDAsync);
  STEREOSCOPE_IMPORT(library, cuMemcpyDtoHAsync);
  STEREOSCOPE_IMPORT(library, cuMemcpyAsync);
  STEREOSCOPE_IMPORT(library, cuMemcpy2DAsync);
  STEREOSCOPE_IMPORT(library, cuMemsetD8Async);
  STEREOSCOPE_IMPORT(library, cuMemGetAllocationGranularity);
  STEREOSCOPE_IMPORT(library, cuMemCreate);
  STEREOSCOPE_IMPORT(library, cuMemRelease);
  STEREOSCOPE_IMPORT(library, cuMemAddressReserve);
  STEREOSCOPE_IMPORT(library, cuMemAddressFree);
  STEREOSCOPE_IMPORT(library, cuMemMap);
  STEREOSCOPE_IMPORT(library, cuMemUnmap);
  STEREOSCOPE_IMPORT(library, cuMemSetAccess);
  STEREOSCOPE_IMPORT(library, cuMemExportToShareableHandle);
  STEREOSCOPE_IMPORT(library, cuLibraryLoadData);
  STEREOSCOPE_IMPORT(library, cuLibraryGetKernel);
  STEREOSCOPE_IMPORT(library, cuLaunchKernel);
  STEREOSCOPE_IMPORT(library, cuSurfObjectCreate);
  STEREOSCOPE_IMPORT(library, cuSurfObjectDestroy);
  STEREOSCOPE_IMPORT(library, cuGLGetDevices);
  STEREOSCOPE_IMPORT(library, cuGraphicsGLRegisterImage);
  STEREOSCOPE_IMPORT(library, cuGraphicsGLRegisterBuffer);
  STEREOSCOPE_IMPORT(library, cuGraphicsUnregisterResource);
  STEREOSCOPE_IMPORT(library, cuGraphicsResourceSetMapFlags);
  STEREOSCOPE_IMPORT(library, cuGraphicsMapResources);
  STEREOSCOPE_IMPORT(library, cuGraphicsUnmapResources);
  STEREOSCOPE_IMPORT(library, cuGraphicsSubResourceGetMappedArray);
  STEREOSCOPE_IMPORT(library, cuGraphicsResourceGetMappedPointer);
  // NOLINTEND(readability-identifier-naming)
  /// By its first name: later headers choose a version that CUDA 12.0 lacks.
  CUresult (*elapsed_time)(float*, CUevent, CUevent) =
      reinterpret_cast<decltype(elapsed_time)>(library.symbol("cuEventElapsedTime"));
  /// Null before CUDA 12.5.
  CUresult (*record_context)(CUcontext, CUevent) =
      reinterpret_cast<decltype(record_context)>(library.find("cuCtxRecordEvent"));
};

/// The newest CUDA that the installed driver supports, as 12080. 0 if there is no driver.
int driver_version();
/// Whether that is new enough for this build's kernels.
bool driver_fits();
/// What starting the driver gave. It must fit. This starts nothing on a GPU.
CUresult start_driver();

/// For calls that need no context. The driver must fit.
Driver& bare_driver();
/// For all others. A thread with no context gets that of GPU 0, as it would from CUDA's runtime.
const Driver& driver();
/// The same for destructors. If it fails, so does the call.
const Driver& driver_for_cleanup() noexcept;

/// The context that CUDA's runtime uses on this GPU, and so clients too.
CUcontext primary_context(int device);

/// Starts the thread's context again if a client's cudaDeviceReset has ended it.
void revive_context();

/// It needs no context.
int attribute_of(int device, CUdevice_attribute which);

std::string text_of(CUresult result);

/// A call to the driver failed.
class DriverError : public Error {
 public:
  DriverError(CUresult result, const char* doing);
  [[nodiscard]] CUresult result() const { return result_; }

 private:
  CUresult result_;
};

/// Throws a DriverError on failure.
void check(CUresult result, const char* doing);
/// For destructors, which may not throw.
void warn_on_failure(CUresult result, const char* doing) noexcept;

inline CUdeviceptr address_of(const void* memory) { return reinterpret_cast<CUdeviceptr>(memory); }
inline std::uint8_t* pointer_to(CUdeviceptr address) {
  return reinterpret_cast<std::uint8_t*>(address);  // NOLINT(*-int-to-ptr): CUDA's own type
}

}  // namespace stereoscope::cuda
