#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/unique_handle.hpp"
#include "compute/cuda/driver.hpp"
#include "image/frame_pool.hpp"

namespace stereoscope::cuda {

void destroy_event(CUevent event) noexcept;
void destroy_stream(CUstream stream) noexcept;
void free_device(std::uint8_t* memory) noexcept;
void free_pinned(std::uint8_t* memory) noexcept;
void unpin(std::uint8_t* memory) noexcept;

using Event = UniqueHandle<CUevent, destroy_event>;
using StreamHandle = UniqueHandle<CUstream, destroy_stream>;
using DeviceMemory = UniqueHandle<std::uint8_t*, free_device>;
using PinnedMemory = UniqueHandle<std::uint8_t*, free_pinned>;
using Pin = UniqueHandle<std::uint8_t*, unpin>;

/// An event for ordering and waiting. Waiting on it sleeps instead of spinning.
Event make_event();
Event make_timed_event();
bool has_happened(const Event& event);
void record(const Event& event, CUstream stream);
/// The stream's later work waits for the event. Does not block.
void wait_for(const Event& event, CUstream stream);

/// A stream that never synchronises with the default one.
StreamHandle make_stream();

DeviceMemory allocate_device(std::size_t bytes);
PinnedMemory allocate_pinned(std::size_t bytes);
std::unique_ptr<FrameMemory> make_pinned_frame_memory(std::size_t bytes);
/// Pins memory that something else owns. Empty if the driver will not; copies then block.
Pin try_to_pin(std::uint8_t* memory, std::size_t bytes);

}  // namespace stereoscope::cuda
