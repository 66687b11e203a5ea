#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include "compute/cuda/client_work.hpp"
#include "image/raw_format.hpp"

namespace stereoscope::python {

using AnyArray = nanobind::ndarray<nanobind::ro>;

/// One frame in a client's array, which must outlive it. None of this needs the GIL.
class PushedArray {
 public:
  /// Throws unless the array holds a frame of this format. `gpu` has it, unless that is null.
  PushedArray(const AnyArray& array, const RawFormat& format, const cuda::ClientWork* gpu,
              std::string_view name);

  /// Lays it out in host memory as the format says.
  void copy_to(std::uint8_t* to) const;

 private:
  const void* data_;
  RawFormat format_;
  const cuda::ClientWork* gpu_;
  std::ptrdiff_t stride_;  ///< In bytes.
};

}  // namespace stereoscope::python
