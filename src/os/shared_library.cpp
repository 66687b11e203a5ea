#include "os/shared_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace stereoscope {

SharedLibrary::SharedLibrary(const std::string& name, int major_version, std::string remedy)
    : remedy_(std::move(remedy)),
      handle_(dlopen(fmt::format("lib{}.so.{}", name, major_version).c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr) fail();
}

void* SharedLibrary::symbol(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) fail();
  return found;
}

void SharedLibrary::fail() const {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps a message for each thread
  throw Error("{}. {}", dlerror(), remedy_);
}

}  // namespace stereoscope
