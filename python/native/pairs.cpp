#include "native/pairs.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <array>
#include <cstring>

#include "base/error.hpp"

namespace stereoscope::python {
namespace {

using namespace nb::literals;
using Device = std::pair<int, int>;  ///< DLPack's type and index.

constexpr Device host_device{nb::device::cpu::value, 0};

/// One of a pair's pictures or maps. Its rows have no padding.
struct Array {
  std::shared_ptr<Loan> loan;
  const void* data = nullptr;
  nb::dlpack::dtype type;
  std::array<std::size_t, 3> shape{};  ///< Rows, columns and channels.

  [[nodiscard]] std::size_t dimensions() const { return shape[2] > 1 ? 3 : 2; }
  [[nodiscard]] std::size_t bytes() const { return shape[0] * shape[1] * shape[2] * type.bits / 8; }
  [[nodiscard]] const cuda::ClientWork* gpu() const { return loan->lender->gpu(); }
  [[nodiscard]] Device device() const {
    return gpu() != nullptr ? Device{nb::device::cuda::value, gpu()->device()} : host_device;
  }
};

struct Picture : Array {
  std::uint64_t id = 0;
  std::int64_t time_ns = 0;
};

Array array_of(const Pair& pair, const void* data, nb::dlpack::dtype type, Size size,
               std::size_t channels) {
  return {pair.loan,
          data,
          type,
          {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width), channels}};
}

Picture picture_of(const Pair& pair, std::size_t eye) {
  if (eye >= pair.loan->pair.eyes())
    throw UsageError("this source has one eye. Give a second source or --split.");
  const EyeImage& image = pair.loan->pair.eye(eye);
  const auto type = image.depth == 8 ? nb::dtype<std::uint8_t>() : nb::dtype<std::uint16_t>();
  return {array_of(pair, image.pixels, type, image.size, 4), image.id, image.time_ns};
}

/// The getter of one of the depth maps, which is there with `depth_maps=wanted`.
template <typename Value>
auto map_getter(const Value* DepthMaps::*map, const char* wanted, std::size_t channels = 1) {
  return [=](const Pair& pair) {
    const StereoPair& lent = pair.loan->pair;
    if (lent.depth.*map == nullptr) {
      throw UsageError({.option = "depth_maps"},
                       "this map was not computed. Open the capture with depth_maps=\"{}\".",
                       wanted);
    }
    return array_of(pair, lent.depth.*map, nb::dtype<Value>(), lent.left.size, channels);
  };
}

/// nanobind's own array, which has the buffer protocol and makes DLPack's capsules. It may be
/// written, because no other pair shares the memory.
nb::object view_of(const Array& array, const void* data, nb::handle owner, Device device) {
  return nb::cast(nb::ndarray<nb::array_api>(const_cast<void*>(data), array.dimensions(),
                                             array.shape.data(), owner, nullptr, array.type,
                                             device.first, device.second));
}

nb::object view_of(nb::handle self) {
  const auto& array = nb::cast<const Array&>(self);
  return view_of(array, array.data, self, array.device());
}

nb::object host_copy_of(const Array& array) {
  const std::size_t bytes = array.bytes();
  nb::bytearray copy;
  copy.resize(bytes);
  auto* to = static_cast<std::uint8_t*>(copy.data());
  without_gil([&] {
    const cuda::ClientWork* gpu = array.gpu();
    if (gpu == nullptr) return void(std::memcpy(to, array.data, bytes));
    gpu->order(array.loan->pair.stream, gpu->stream());
    gpu->download({array.data, bytes, bytes}, to, bytes);
  });
  return view_of(array, to, copy, host_device);
}

/// DLPack's numbers are CUDA's own: 1 for the legacy default stream, 2 for the thread's.
void hand_to_stream(const Array& array, std::optional<std::intptr_t> stream) {
  constexpr std::intptr_t unordered = -1;
  constexpr std::intptr_t legacy = 1;
  if (stream.value_or(legacy) < unordered)
    throw nb::value_error("stream must be a CUDA stream's handle, 1, 2, -1 or None");
  array.loan->used_on_gpu = true;
  if (stream == unordered) return;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): DLPack passes the handle as a number.
  void* handle = reinterpret_cast<void*>(std::max(stream.value_or(legacy), legacy));
  array.gpu()->order(array.loan->pair.stream, handle);
}

nb::object to_dlpack(nb::handle self, std::optional<std::intptr_t> stream,
                     std::optional<std::pair<int, int>> max_version, nb::handle dl_device,
                     std::optional<bool> copy) {
  const auto& array = nb::cast<const Array&>(self);
  // PyTorch gives the device's type as an enum.
  const Device wanted = dl_device.is_none() ? array.device()
                                            : Device{nb::cast<int>(nb::int_(dl_device[0])),
                                                     nb::cast<int>(nb::int_(dl_device[1]))};
  const bool moves = wanted != array.device();
  if (moves && wanted != host_device)
    throw nb::buffer_error("the pixels are on another device. Open the capture with that device=.");
  if (moves && copy == false)
    throw nb::buffer_error("the pixels are on the GPU, and reach the host only as a copy.");
  if (wanted != host_device && copy == true)
    throw nb::buffer_error("leave out copy=True, and copy the tensor that you get.");
  if (wanted != host_device) hand_to_stream(array, stream);
  const nb::object view = moves || copy == true ? host_copy_of(array) : view_of(self);
  return view.attr("__dlpack__")("max_version"_a = max_version);
}

nb::object to_numpy(nb::handle self, nb::handle dtype, nb::handle copy) {
  if (nb::cast<const Array&>(self).gpu() != nullptr) {
    throw nb::type_error(
        "the pixels are on the GPU. Use torch.from_dlpack or cupy.from_dlpack, or call "
        "copy_to_numpy().");
  }
  const nb::module_ numpy = nb::module_::import_("numpy");
  if (copy.is_none()) return numpy.attr("asarray")(view_of(self), dtype);
  return numpy.attr("array")(view_of(self), dtype, "copy"_a = copy);
}

int get_buffer(PyObject* self, Py_buffer* buffer, int flags) noexcept {
  buffer->obj = nullptr;
  try {
    return PyObject_GetBuffer(view_of(self).ptr(), buffer, flags);
  } catch (const std::exception& failure) {
    PyErr_SetString(PyExc_BufferError, failure.what());
    return -1;
  }
}

nb::tuple shape_of(const Array& array) {
  const auto [rows, columns, channels] = array.shape;
  if (array.dimensions() == 2) return nb::make_tuple(rows, columns);
  return nb::make_tuple(rows, columns, channels);
}

nb::object dtype_of(const Array& array) {
  const char* kind = array.type == nb::dtype<float>() ? "float" : "uint";
  return nb::module_::import_("numpy").attr("dtype")(
      fmt::format("{}{}", kind, array.type.bits).c_str());
}

nb::str device_name(const Array& array) {
  return array.gpu() != nullptr ? nb::str("cuda:{}").format(array.gpu()->device()) : nb::str("cpu");
}

void bind_arrays(nb::module_& module) {
  static const std::array<PyType_Slot, 2> slots{
      {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)}, {0, nullptr}}};
  nb::class_<Array>(module, "Array", nb::type_slots(slots.data()),
                    "Pixels for numpy.asarray or from_dlpack, which hold their pair.")
      .def_prop_ro("shape", shape_of)
      .def_prop_ro("dtype", dtype_of)
      .def_prop_ro("device", device_name)
      .def("copy_to_numpy",
           [](const Array& array) {
             return nb::module_::import_("numpy").attr("asarray")(host_copy_of(array));
           })
      .def("__array__", to_numpy, "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack__", to_dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", [](const Array& array) { return array.device(); })
      .def("__repr__", [](const Array& array) {
        return nb::str("<stereoscope array {} of {} on {}>")
            .format(shape_of(array), dtype_of(array), device_name(array));
      });
  nb::class_<Picture, Array>(module, "Image", "One eye, as rows x columns x RGBA.")
      .def_ro("id", &Picture::id)
      .def_ro("time_ns", &Picture::time_ns);
}

}  // namespace

void bind_pairs(nb::module_& module) {
  bind_arrays(module);
  nb::class_<Pair>(module, "Pair", "Both eyes at one moment. Its pixels never change.")
      .def_prop_ro("left", [](const Pair& pair) { return picture_of(pair, 0); })
      .def_prop_ro("right", [](const Pair& pair) { return picture_of(pair, 1); })
      .def_prop_ro("index", [](const Pair& pair) { return pair.loan->pair.index; })
      .def_prop_ro("time_ns", [](const Pair& pair) { return pair.loan->pair.time_ns; })
      .def_prop_ro("geometry",
                   [](const Pair& pair) {
                     return nb::module_::import_("stereoscope._geometry")
                         .attr("geometry_from_json")(pair.loan->geometry->c_str());
                   })
      .def_prop_ro("disparity", map_getter(&DepthMaps::disparity, "disparity"))
      .def_prop_ro("confidence", map_getter(&DepthMaps::confidence, "disparity"))
      .def_prop_ro("metres", map_getter(&DepthMaps::metres, "metres"))
      .def_prop_ro("points", map_getter(&DepthMaps::points, "points", 3))
      .def("__repr__", [](const Pair& pair) {
        return nb::str("<stereoscope pair {}>").format(pair.loan->pair.index);
      });
}

}  // namespace stereoscope::python
