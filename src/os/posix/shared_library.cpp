#include "os/shared_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace stereoscope {
namespace {

void* found_or_throw(void* found, const std::string& remedy) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps a message for each thread
  if (found == nullptr) throw Error("{}. {}", dlerror(), remedy);
  return found;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name, int major_version, std::string remedy)
    : remedy_(std::move(remedy)),
      handle_(found_or_throw(
          dlopen(fmt::format("lib{}.so.{}", name, major_version).c_str(), RTLD_LAZY), remedy_)) {}

SharedLibrary SharedLibrary::cuda_driver() { return {"cuda", 1, "Install NVIDIA's driver."}; }

void* SharedLibrary::find(const char* name) const { return dlsym(handle_, name); }

void* SharedLibrary::symbol(const char* name) const { return found_or_throw(find(name), remedy_); }

std::filesystem::path folder_of_library(const void* address) {
  Dl_info library{};
  if (dladdr(address, &library) == 0) return {};
  return std::filesystem::path(library.dli_fname).parent_path();
}

}  // namespace stereoscope
