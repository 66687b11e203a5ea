// Finding cameras. Aravis broadcasts for any name that is not an address.
#include <mutex>

#include "source/live/aravis.hpp"

namespace stereoscope {
namespace aravis {
namespace {

struct DeviceEntry {
  std::string id;
  std::string serial;
  std::string locator;  ///< Its address, which opens it with no search; for USB, its id.
  std::string name;
};

/// Aravis's lists are global, and both eyes may be searching.
std::mutex list_mutex;

std::vector<DeviceEntry> search() {
  const std::scoped_lock lock(list_mutex);
  arv_update_device_list();
  std::vector<DeviceEntry> found;
  for (unsigned index = 0; index < arv_get_n_devices(); ++index) {
    const std::string id = text_of(arv_get_device_id(index));
    const std::string address = text_of(arv_get_device_address(index));
    found.push_back({id, text_of(arv_get_device_serial_nbr(index)),
                     g_hostname_is_ip_address(address.c_str()) != 0 ? address : id,
                     fmt::format("{} {} at {}", text_of(arv_get_device_vendor(index)),
                                 text_of(arv_get_device_model(index)), address)});
  }
  return found;
}

Owned<ArvCamera> camera_of(const Owned<ArvDevice>& device, Failure& failure) {
  return Owned<ArvCamera>(device ? arv_camera_new_with_device(device.get(), failure.out())
                                 : nullptr);
}

/// Nothing if no USB camera has this serial number or id. A search of the network takes seconds.
std::optional<Owned<ArvCamera>> open_usb_camera(const std::string& id, Failure& failure) {
  const std::scoped_lock lock(list_mutex);
  ArvInterface* usb = arv_uv_interface_get_instance();
  arv_interface_update_device_list(usb);
  for (unsigned index = 0; index < arv_interface_get_n_devices(usb); ++index) {
    const std::string listed = text_of(arv_interface_get_device_id(usb, index));
    if (listed != id && text_of(arv_interface_get_device_serial_nbr(usb, index)) != id) continue;
    return camera_of(
        Owned<ArvDevice>(arv_interface_open_device(usb, listed.c_str(), failure.out())), failure);
  }
  return std::nullopt;
}

Owned<ArvCamera> open_camera(const std::string& id, bool usb_only, Failure& failure) {
  if (id.starts_with("Fake_"))
    return camera_of(Owned<ArvDevice>(arv_fake_device_new(id.c_str(), failure.out())), failure);
  std::string name = id;
  if (g_hostname_is_ip_address(id.c_str()) == 0) {
    if (std::optional<Owned<ArvCamera>> usb = open_usb_camera(id, failure)) return std::move(*usb);
    if (usb_only) return nullptr;
    for (const DeviceEntry& camera : search()) {
      if (camera.serial == id || camera.id == id) name = camera.locator;
    }
  }
  return Owned<ArvCamera>(arv_camera_new(name.c_str(), failure.out()));
}

}  // namespace

Features connect(const std::string& id, bool usb_only) {
  if (id.empty())
    throw UsageError("aravis: needs a camera's address, serial number or name after it");
  Failure failure;
  Owned<ArvCamera> camera = open_camera(id, usb_only, failure);
  if (!camera) {
    throw Error(
        "aravis:{} does not answer ({}). Check its power and cable; `stereoscope list` shows the "
        "cameras in reach.",
        id, failure.message() != nullptr ? failure.message() : "it is not plugged in");
  }
  // Otherwise some cameras take a value that is out of range, and fail later.
  arv_camera_set_range_check_policy(camera.get(), ARV_RANGE_CHECK_POLICY_ENABLE);
  return {std::move(camera), "aravis:" + id};
}

}  // namespace aravis

std::vector<FoundCamera> find_aravis_cameras() {
  std::vector<FoundCamera> cameras;
  for (const aravis::DeviceEntry& listed : aravis::search()) {
    FoundCamera& camera = cameras.emplace_back(
        FoundCamera{"aravis:" + (listed.serial.empty() ? listed.id : listed.serial), listed.name});
    try {
      camera.pixel_formats = aravis::connect(listed.locator).pixel_formats();
    } catch (const Error& failure) {
      camera.problem = failure.what();
    }
  }
  return cameras;
}

}  // namespace stereoscope
