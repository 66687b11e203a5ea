#pragma once

#include "compute/cuda/driver.hpp"
#include "compute/gl/handles.hpp"

// The kind of handle by which memory goes from CUDA to OpenGL. Each system has a file.
namespace stereoscope::cuda {

/// With only the fields for the handle set.
CUmemAllocationProp exportable_allocation();
gl::MemoryObject export_to_gl(CUmemGenericAllocationHandle allocation, std::size_t bytes);

/// Throws on failure, with another --interop as the remedy.
void check_export(CUresult result, const char* function);

}  // namespace stereoscope::cuda
