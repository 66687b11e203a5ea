#include "native/pushed_array.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <utility>

#include "base/error.hpp"
#include "source/pushed_frames.hpp"

namespace stereoscope::python {
namespace {

std::span<const std::int64_t> extents_of(const AnyArray& array) {
  return {array.shape_ptr(), array.ndim()};
}

/// Whether an array can have one element for each sample.
bool has_plain_samples(const RawFormat& format) {
  return format.bits == 8 || format.packing == Packing::none || format.packing == Packing::msb;
}

bool holds_samples(const AnyArray& array, const RawFormat& format) {
  const auto type =
      format.bits == 8 ? nanobind::dtype<std::uint8_t>() : nanobind::dtype<std::uint16_t>();
  const std::span<const std::int64_t> shape = extents_of(array);
  return has_plain_samples(format) && array.dtype() == type &&
         (shape.size() == 2 || shape.size() == 3) && shape[0] == format.size.height &&
         shape[1] == format.size.width && (shape.size() == 3 ? shape[2] : 1) == format.channels();
}

bool holds_bytes(const AnyArray& array, const RawFormat& format) {
  if (array.dtype() != nanobind::dtype<std::uint8_t>()) return false;
  if (array.ndim() == 1)
    return array.size() == format.used_bytes() || array.size() == format.frame_bytes();
  return array.ndim() == 2 && std::cmp_equal(array.shape(0), format.size.height) &&
         (array.shape(1) == format.row_bytes() || array.shape(1) == format.stride());
}

std::string what_fits(const RawFormat& format) {
  const auto [width, height] = format.size;
  if (!has_plain_samples(format))
    return fmt::format("uint8 of shape ({}, {})", height, format.stride());
  return fmt::format("uint{} of shape ({}, {}{})", format.bits == 8 ? 8 : 16, height, width,
                     format.channels() == 3 ? ", 3" : "");
}

std::string type_name(nanobind::dlpack::dtype type) {
  using enum nanobind::dlpack::dtype_code;
  for (const auto& [code, name] : {std::pair{UInt, "uint"}, {Int, "int"}, {Float, "float"}}) {
    if (type.code == static_cast<std::uint8_t>(code)) return fmt::format("{}{}", name, type.bits);
  }
  return "another type";
}

/// Whether the elements from this dimension on follow each other.
bool is_dense_from(const AnyArray& array, std::size_t first) {
  std::int64_t expected = 1;
  for (std::size_t dimension = array.ndim(); dimension-- > first;) {
    if (array.shape(dimension) > 1 && array.stride(dimension) != expected) return false;
    expected *= extents_of(array)[dimension];
  }
  return true;
}

}  // namespace

PushedArray::PushedArray(const AnyArray& array, const RawFormat& format,
                         const cuda::ClientWork* gpu, std::string_view name)
    : data_(array.data()),
      format_(format),
      gpu_(gpu),
      stride_(static_cast<std::ptrdiff_t>(format.stride())) {
  if (!holds_samples(array, format) && !holds_bytes(array, format)) {
    throw UsageError(
        "the {} frame is {} of shape ({}), and frames of {} need {}. Check the size and the pixel "
        "format.",
        name, type_name(array.dtype()), fmt::join(extents_of(array), ", "), to_string(format),
        what_fits(format));
  }
  const bool flat = array.ndim() == 1;
  if (!flat) stride_ = array.stride(0) * static_cast<std::ptrdiff_t>(array.itemsize());
  if (!is_dense_from(array, flat ? 0 : 1) ||
      (gpu != nullptr && std::cmp_less(stride_, format.row_bytes()))) {
    throw UsageError(
        "the {} frame's rows are not contiguous. Call its contiguous(), or cupy.ascontiguousarray.",
        name);
  }
}

void PushedArray::copy_to(std::uint8_t* to) const {
  if (gpu_ == nullptr) return copy_frame(format_, data_, stride_, to);
  gpu_->download({data_, static_cast<std::size_t>(stride_), format_.row_bytes(),
                  static_cast<std::size_t>(format_.size.height)},
                 to, format_.stride());
}

}  // namespace stereoscope::python
