// Replaces the libusb calls that Aravis makes, through LD_PRELOAD. It touches no device or socket.
#include <glib-object.h>

#include <cstdio>

#include "rig.hpp"

using namespace mock;

namespace {

/// Never destroyed, as its thread outlives main.
Rig& rig() {
  static auto* const only = new Rig;
  return *only;
}

libusb_config_descriptor* configuration() {
  // Byte 11 of the control interface's own descriptor names the string that holds the GUID.
  static const std::array<std::uint8_t, 20> info{20, 0x24, 1, 0, 0, 1, 0, 0, 0, 1, 0, 4};
  static const std::array<libusb_endpoint_descriptor, 3> ends{{{7, 5, control_in, 2, packet_bytes},
                                                               {7, 5, control_out, 2, packet_bytes},
                                                               {7, 5, stream_in, 2, packet_bytes}}};
  static const libusb_interface_descriptor control{9, 4, 0, 0,           2,           0xef,
                                                   5, 0, 0, ends.data(), info.data(), 20};
  static const libusb_interface_descriptor stream{9, 4, 1, 0, 1, 0xef, 5, 2, 0, &ends[2]};
  static const std::array<libusb_interface, 2> interfaces{{{&control, 1}, {&stream, 1}}};
  static libusb_config_descriptor whole{9, 2, 0, 2, 1, 0, 0x80, 100, interfaces.data()};
  return &whole;
}

}  // namespace

// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name)

// Finding and opening.

int libusb_init(libusb_context** context) {
  const Lock lock(rig().mutex);
  *context = rig().contexts.emplace_back(new libusb_context);
  for (Camera& camera : rig().cameras) (*context)->devices[camera.index] = {*context, &camera};
  return 0;
}

void libusb_exit(libusb_context* context) {
  const Lock lock(rig().mutex);
  std::erase(rig().contexts, context);
  delete context;
}

ssize_t libusb_get_device_list(libusb_context* context, libusb_device*** list) {
  const Lock lock(rig().mutex);
  *list = new libusb_device*[3]();
  ssize_t count = 0;
  for (libusb_device& device : context->devices) {
    if (device.camera->plugged) (*list)[count++] = &device;
  }
  return count;
}

void libusb_free_device_list(libusb_device** list, int) { delete[] list; }

int libusb_get_device_descriptor(libusb_device*, libusb_device_descriptor* descriptor) {
  *descriptor = {18, 1, 0x300, 0xef, 2, 1, 9, 0xffff, 1, 0x100, 1, 2, 3, 1};
  return 0;
}

int libusb_get_config_descriptor(libusb_device*, std::uint8_t, libusb_config_descriptor** found) {
  *found = configuration();
  return 0;
}

int libusb_get_string_descriptor_ascii(libusb_device_handle* handle, std::uint8_t index,
                                       unsigned char* text, int room) {
  const std::string serial = handle->camera().serial();
  const std::array<std::string, 5> strings{"", "Mock", "U3V", serial, "FFFF000" + serial};
  return std::snprintf(reinterpret_cast<char*>(text), room, "%s", strings.at(index).c_str());
}

int libusb_open(libusb_device* device, libusb_device_handle** handle) {
  const Lock lock(rig().mutex);
  if (!device->camera->plugged) return LIBUSB_ERROR_NO_DEVICE;
  *handle = new libusb_device_handle{device, device->camera->unplugs};
  return 0;
}

void libusb_close(libusb_device_handle* handle) {
  for (const int number : {0, 1}) libusb_release_interface(handle, number);
  delete handle;
}

int libusb_claim_interface(libusb_device_handle* handle, int number) {
  const Lock lock(rig().mutex);
  if (handle->dead()) return LIBUSB_ERROR_NO_DEVICE;
  libusb_device_handle*& holder = handle->camera().claims.at(number);
  if (holder != nullptr && holder != handle) return LIBUSB_ERROR_BUSY;
  holder = handle;
  return 0;
}

int libusb_release_interface(libusb_device_handle* handle, int number) {
  const Lock lock(rig().mutex);
  libusb_device_handle*& holder = handle->camera().claims.at(number);
  if (holder != handle) return LIBUSB_ERROR_NOT_FOUND;
  holder = nullptr;
  return 0;
}

libusb_device* libusb_get_device(libusb_device_handle* handle) { return handle->device; }
void libusb_free_config_descriptor(libusb_config_descriptor*) {}
int libusb_set_auto_detach_kernel_driver(libusb_device_handle*, int) { return 0; }
int libusb_clear_halt(libusb_device_handle*, unsigned char) { return 0; }
int libusb_control_transfer(libusb_device_handle*, std::uint8_t, std::uint8_t, u16, u16,
                            unsigned char*, u16, unsigned) {
  return 0;
}

// Synchronous transfers.

int libusb_bulk_transfer(libusb_device_handle* handle, unsigned char endpoint, unsigned char* data,
                         int room, int* length, unsigned timeout_ms) {
  Lock lock(rig().mutex);
  Camera& camera = handle->camera();
  *length = 0;
  if (endpoint == stream_in) {
    rig().news.wait_for(lock, timeout_ms > 0 ? Duration(timeout_ms * 1ms) : Duration(24h),
                        [&] { return handle->dead() || camera.has_data(); });
  }
  if (handle->dead()) return LIBUSB_ERROR_NO_DEVICE;
  if (endpoint == control_out) {
    rig().obey(camera, data);
    *length = room;
    return 0;
  }
  if (endpoint == control_in ? camera.answer.empty() : !camera.has_data())
    return LIBUSB_ERROR_TIMEOUT;
  if (endpoint == stream_in) return camera.send(data, room, *length) ? 0 : LIBUSB_ERROR_OVERFLOW;
  *length = std::min(room, static_cast<int>(camera.answer.size()));
  std::memcpy(data, camera.answer.data(), *length);
  camera.answer.clear();
  return 0;
}

// Asynchronous transfers, on the stream alone and with no timeout.

libusb_transfer* libusb_alloc_transfer(int) { return new libusb_transfer(); }

void libusb_free_transfer(libusb_transfer* transfer) { delete transfer; }

int libusb_submit_transfer(libusb_transfer* transfer) {
  const Lock lock(rig().mutex);
  if (transfer->dev_handle->dead()) return LIBUSB_ERROR_NO_DEVICE;
  if (transfer->endpoint != stream_in) return LIBUSB_ERROR_NOT_SUPPORTED;
  std::deque<libusb_transfer*>& submitted = transfer->dev_handle->camera().submitted;
  if (std::ranges::count(submitted, transfer) > 0) return LIBUSB_ERROR_BUSY;
  transfer->actual_length = 0;
  submitted.push_back(transfer);
  rig().work.notify_all();
  return 0;
}

int libusb_cancel_transfer(libusb_transfer* transfer) {
  const Lock lock(rig().mutex);
  if (std::erase(transfer->dev_handle->camera().submitted, transfer) == 0)
    return LIBUSB_ERROR_NOT_FOUND;
  // A host controller takes a moment to give a transfer back.
  rig().finish(transfer, LIBUSB_TRANSFER_CANCELLED, 2ms);
  return 0;
}

int libusb_handle_events_timeout(libusb_context* context, timeval* limit) {
  Lock lock(rig().mutex);
  rig().news.wait_for(lock, limit->tv_sec * 1s + limit->tv_usec * 1us,
                      [&] { return !context->finished.empty() || !context->departed.empty(); });
  for (; !context->finished.empty(); lock.lock()) {
    const auto [due, transfer] = context->finished.front();
    context->finished.pop_front();
    lock.unlock();
    std::this_thread::sleep_until(due);
    transfer->callback(transfer);
  }
  for (; !context->departed.empty(); lock.lock()) {
    libusb_device* device = context->departed.front();
    context->departed.pop_front();
    const libusb_hotplug_callback_fn tell = context->on_departure;
    lock.unlock();
    if (tell != nullptr)
      tell(context, device, LIBUSB_HOTPLUG_EVENT_DEVICE_LEFT, context->on_departure_data);
  }
  return 0;
}

/// One callback for a context, and only departures are reported.
int libusb_hotplug_register_callback(libusb_context* context, int, int, int, int, int,
                                     libusb_hotplug_callback_fn callback, void* data,
                                     libusb_hotplug_callback_handle* handle) {
  // Aravis passes its device.
  void (*linger)() = [] { std::this_thread::sleep_for(knob("U3V_LINGER_MS", 0, 0) * 1ms); };
  g_signal_connect_data(data, "control-lost", linger, nullptr, nullptr, G_CONNECT_AFTER);
  const Lock lock(rig().mutex);
  context->on_departure = callback;
  context->on_departure_data = data;
  *handle = 1;
  return 0;
}

void libusb_hotplug_deregister_callback(libusb_context* context, libusb_hotplug_callback_handle) {
  const Lock lock(rig().mutex);
  context->on_departure = nullptr;
}

// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
