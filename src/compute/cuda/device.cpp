#include "compute/cuda/device.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "base/log.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "compute/cuda/copies.hpp"
#include "os/system.hpp"

namespace stereoscope::cuda {
namespace {

double upload_gb_per_s() {
  constexpr std::size_t bytes = std::size_t{32} << 20;
  const PinnedMemory host = allocate_pinned(bytes);
  const DeviceMemory device = allocate_device(bytes);
  const StreamHandle stream = make_stream();
  Duration best = Duration::max();
  for (int round = 0; round < 5; ++round) {
    const TimePoint start = Clock::now();
    upload(device.get(), host.get(), bytes, stream.get(), "time an upload");
    check(driver().cuStreamSynchronize(stream.get()), "time an upload");
    best = std::min(best, Clock::now() - start);
  }
  return bytes / to_milliseconds(best) / 1e6;
}

/// A number that Linux gives for a PCI device; 0 if it gives none.
int pci_attribute(std::string_view address, std::string_view name) {
  int value = 0;
  std::ifstream(fmt::format("/sys/bus/pci/devices/{}/{}", to_lower(address), name)) >> value;
  return value;
}

}  // namespace

bool reads_frames_in_place() {
  const std::string forced = environment_variable("STEREOSCOPE_READ_IN_PLACE");
  if (!forced.empty()) return forced != "0";
  return attribute_of(current_device().value_or(0), CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
}

std::optional<int> current_device() {
  if (!driver_fits() || start_driver() != CUDA_SUCCESS) return std::nullopt;
  CUdevice device = 0;
  return bare_driver().cuCtxGetDevice(&device) == CUDA_SUCCESS ? device : 0;
}

void use_device(std::optional<int> device) {
  // Selecting a device starts CUDA on it, which a thread that never uses it should not pay for.
  if (!device || device == current_device()) return;
  try {
    check(bare_driver().cuCtxSetCurrent(primary_context(*device)), "select its GPU");
  } catch (const Error& failure) {
    log::warn("{}", failure.what());
  }
}

std::optional<std::size_t> device_bytes_in_use() {
  std::size_t unused = 0;
  std::size_t total = 0;
  const auto ask = [&] {
    check(driver().cuMemGetInfo(&unused, &total), "ask for the free memory");
  };
  return current_device() && log::try_quietly(ask) ? std::optional(total - unused) : std::nullopt;
}

std::optional<PcieLink> pcie_link() {
  const std::optional<int> device = current_device();
  std::array<char, 32> address{};
  if (!device ||
      bare_driver().cuDeviceGetPCIBusId(address.data(), address.size(), *device) != CUDA_SUCCESS)
    return std::nullopt;
  if (pci_attribute(address.data(), "max_link_width") == 0) return std::nullopt;
  // Measured first, because an idle link may narrow to save power.
  const double rate = upload_gb_per_s();
  const PcieLink link{pci_attribute(address.data(), "current_link_width"),
                      pci_attribute(address.data(), "max_link_width"), rate};
  // Linux gives 0 or 255 for a width that it does not know.
  constexpr int widest = 32;
  return link.lanes > 0 && link.most_lanes <= widest ? std::optional(link) : std::nullopt;
}

}  // namespace stereoscope::cuda
