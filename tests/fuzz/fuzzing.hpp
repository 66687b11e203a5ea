#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "base/log.hpp"

namespace stereoscope {

/// May throw Error. Anything else that it throws, and any crash, is a fault.
void fuzz(std::string_view input);

}  // namespace stereoscope

// NOLINTNEXTLINE(misc-definitions-in-headers): each target is one file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  stereoscope::log::set_level(stereoscope::log::Level::error);
  try {
    stereoscope::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const stereoscope::Error& refusal) {
    stereoscope::log::write(stereoscope::log::Level::debug, refusal.what());
  }
  return 0;
}
