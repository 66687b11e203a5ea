#pragma once

#include "base/error.hpp"

namespace stereoscope {

/// Bytes that break their format. The message is only a clause: whoever knows the file adds its
/// name and the remedy.
struct DamageError : Error {
  using Error::Error;
};

}  // namespace stereoscope
