#include "os/system.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <memory>

#include "base/error.hpp"
#include "os/posix/system.hpp"

namespace stereoscope {
namespace {

Duration read_clock(clockid_t clock) {
  timespec used{};
  clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

}  // namespace

std::string system_description() {
  std::string name = "Linux";
  std::ifstream release("/etc/os-release");
  constexpr std::string_view key = "PRETTY_NAME=";
  for (std::string line; std::getline(release, line);) {
    std::erase(line, '"');
    if (line.starts_with(key)) name = line.substr(key.size());
  }
  utsname kernel{};
  uname(&kernel);
  return fmt::format("{}, {}, kernel {}, glibc {}", name, static_cast<const char*>(kernel.machine),
                     static_cast<const char*>(kernel.release), gnu_get_libc_version());
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): we never set one
  return value != nullptr ? value : "";
}

std::size_t physical_memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

double resident_megabytes() {
  double total = 0;
  double resident = 0;
  if (!(std::ifstream("/proc/self/statm") >> total >> resident))
    throw Error("cannot read /proc/self/statm. Mount /proc to measure memory.");
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

double heap_megabytes() {
#if __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
#else
  const struct mallinfo heap = mallinfo();
#endif
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

Duration process_cpu_time() { return read_clock(CLOCK_PROCESS_CPUTIME_ID); }

Duration thread_cpu_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

std::tm local_time() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return local;
}

TimePoint from_system_clock(int id, Duration reading) {
  if (id == CLOCK_MONOTONIC) return TimePoint(reading);
  return Clock::now() - (read_clock(id) - reading);
}

void* loaded_symbol(const char* library, const char* name) {
  const std::unique_ptr<void, int (*)(void*)> loaded(dlopen(library, RTLD_LAZY | RTLD_NOLOAD),
                                                     dlclose);
  return loaded ? dlsym(loaded.get(), name) : nullptr;
}

bool has_desktop() {
  return !environment_variable("DISPLAY").empty() ||
         !environment_variable("WAYLAND_DISPLAY").empty();
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace stereoscope
