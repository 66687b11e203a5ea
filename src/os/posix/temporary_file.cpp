#include "os/temporary_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace stereoscope {

std::error_code TemporaryFile::create(Reader /*reader*/) {
  std::string name = (folder_ / "stereoscope.XXXXXX").string();
  file_ = NativeFile(mkostemp(name.data(), O_CLOEXEC));
  if (file_.handle() < 0) return {errno, std::generic_category()};
  unlink(name.c_str());
  path_ = fmt::format("/proc/self/fd/{}", file_.handle());
  return {};
}

}  // namespace stereoscope
