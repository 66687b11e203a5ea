#include "os/process.hpp"

#include "base/text.hpp"

namespace stereoscope {

std::string ChildProcess::messages() const {
  std::string text(600, '\0');
  std::error_code ignored;
  text.resize(
      messages_.read_at(0, {reinterpret_cast<std::uint8_t*>(text.data()), text.size()}, ignored));
  return std::string(trim(text));
}

}  // namespace stereoscope
