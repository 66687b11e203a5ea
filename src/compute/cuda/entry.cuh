#pragma once

#include <type_traits>

/// Comes after a kernel: the host launches it by name, and knows only `Signature`.
#define STEREOSCOPE_HAS_TYPE(kernel, Signature) \
  static_assert(std::is_same_v<decltype(kernel), Signature>)
