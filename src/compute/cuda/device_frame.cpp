#include "compute/cuda/device_frame.hpp"

#include <array>

#include "compute/cuda/copies.hpp"
#include "compute/cuda/device.hpp"

namespace stereoscope::cuda {
namespace {

constexpr std::size_t row_alignment = 8;

/// Where kernels reach this host memory; null unless it is pinned.
const std::uint8_t* device_address(const std::uint8_t* host) {
  unsigned kind = 0;
  CUdeviceptr address = 0;
  std::array questions{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_POINTER};
  std::array<void*, 2> answers{&kind, &address};
  check(driver().cuPointerGetAttributes(questions.size(), questions.data(), answers.data(),
                                        address_of(host)),
        "look up a frame's memory");
  return kind == CU_MEMORYTYPE_HOST ? pointer_to(address) : nullptr;
}

}  // namespace

void upload_rows(const RawView& host, std::uint8_t* device, std::size_t device_stride,
                 CUstream stream) {
  const RawFormat& format = host.format;
  copy_rows({device, device_stride, host.data, format.stride(), format.row_bytes(),
             static_cast<std::size_t>(format.size.height)},
            stream, "upload a frame");
}

DeviceFrame::DeviceFrame(const RawFormat& format)
    : in_place_(reads_frames_in_place()), copy_format_(format) {
  copy_format_.padded_stride = round_up(format.row_bytes(), row_alignment);
  if (!in_place_) copy_ = allocate_device(copy_format_.frame_bytes());
  view_ = {copy_.get(), copy_format_};
}

void DeviceFrame::upload(const RawView& host, CUstream stream) {
  if (const std::uint8_t* pinned = in_place_ ? device_address(host.data) : nullptr) {
    view_.data = pinned;
    view_.format.padded_stride = host.format.stride();
    return;
  }
  // Just after a change of engine, a frame may come from the old engine's pool.
  if (copy_.get() == nullptr) copy_ = allocate_device(copy_format_.frame_bytes());
  upload_rows(host, copy_.get(), copy_format_.stride(), stream);
  view_ = {copy_.get(), copy_format_};
}

bool DeviceFrame::aligned() const {
  // Kernels load four samples at a time.
  const std::size_t load_bytes = view_.format.bits == 8 ? 4 : row_alignment;
  return reinterpret_cast<std::uintptr_t>(view_.data) % load_bytes == 0 &&
         view_.format.stride() % load_bytes == 0;
}

}  // namespace stereoscope::cuda
