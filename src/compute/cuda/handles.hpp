#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/unique_handle.hpp"
#include "image/frame_pool.hpp"

namespace stereoscope::cuda {

/// Throws on failure, and clears CUDA's last error so that a fallback starts clean.
void check(cudaError_t result, const char* doing);
/// For destructors, which may not throw.
void warn_on_failure(cudaError_t result, const char* doing) noexcept;
void clear_error() noexcept;

/// Through the runtime, so that the program starts where there is no driver to link. Null if the
/// driver is older than `version`, that of the CUDA that brought the function.
void* driver_function(const char* name, unsigned version = 12000);

void destroy_event(cudaEvent_t event) noexcept;
void destroy_stream(cudaStream_t stream) noexcept;
void free_device(std::uint8_t* memory) noexcept;
void free_pinned(std::uint8_t* memory) noexcept;
void unpin(std::uint8_t* memory) noexcept;

using Event = UniqueHandle<cudaEvent_t, destroy_event>;
using StreamHandle = UniqueHandle<cudaStream_t, destroy_stream>;
using DeviceMemory = UniqueHandle<std::uint8_t*, free_device>;
using PinnedMemory = UniqueHandle<std::uint8_t*, free_pinned>;
using Pin = UniqueHandle<std::uint8_t*, unpin>;

/// An event for ordering and waiting. Waiting on it sleeps instead of spinning.
Event make_event();
Event make_timed_event();
bool has_happened(const Event& event);

/// A stream that never synchronises with the default one.
StreamHandle make_stream();

DeviceMemory allocate_device(std::size_t bytes);
PinnedMemory allocate_pinned(std::size_t bytes);
std::unique_ptr<FrameMemory> make_pinned_frame_memory(std::size_t bytes);
/// Pins memory that something else owns. Empty if the driver will not; copies then block.
Pin try_to_pin(std::uint8_t* memory, std::size_t bytes);

/// For set-up: blocks until the copy is complete.
DeviceMemory copy_to_device(std::span<const std::byte> bytes, cudaStream_t stream);

}  // namespace stereoscope::cuda
