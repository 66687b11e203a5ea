#include "os/memory_file.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace stereoscope {

MemoryFile::MemoryFile(std::string_view content)
    : file_(fdopen(memfd_create("content", MFD_CLOEXEC), "w")) {
  if (!file_ || std::fwrite(content.data(), 1, content.size(), file_.get()) != content.size() ||
      std::fflush(file_.get()) != 0)
    throw std::system_error(errno, std::generic_category());
}

std::string MemoryFile::path() const {
  return "/proc/self/fd/" + std::to_string(fileno(file_.get()));
}

}  // namespace stereoscope
