#include "os/system.hpp"

#include "base/error.hpp"
#include "os/windows/win32.hpp"

// After windows.h.
#include <psapi.h>

namespace stereoscope {
namespace {

template <typename Function>
Function* from_ntdll(const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name)));
}

PROCESS_MEMORY_COUNTERS memory_counters() {
  PROCESS_MEMORY_COUNTERS counters{};
  if (GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters) == 0)
    throw Error("cannot measure memory: {}.", win32::last_error().message());
  return counters;
}

/// It goes up in ticks of 16 ms.
template <typename Ask>
Duration cpu_time(Ask ask, HANDLE of) {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  ask(of, &unused, &unused, &kernel, &user);
  const auto count = [](FILETIME time) {
    return std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime;
  };
  return (count(kernel) + count(user)) * std::chrono::nanoseconds(100);
}

}  // namespace

std::string system_description() {
  // GetVersionEx gives whatever version the program's manifest asks for.
  OSVERSIONINFOW version{sizeof version};
  from_ntdll<LONG WINAPI(OSVERSIONINFOW*)>("RtlGetVersion")(&version);
  SYSTEM_INFO machine{};
  GetNativeSystemInfo(&machine);
  const auto wine = from_ntdll<const char*()>("wine_get_version");
  return fmt::format(
      "Windows {}.{}, build {}, {}{}", version.dwMajorVersion, version.dwMinorVersion,
      version.dwBuildNumber,
      machine.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_AMD64 ? "x86_64" : "arm64",
      wine != nullptr ? fmt::format(", Wine {}", wine()) : "");
}

std::string environment_variable(const char* name) {
  const std::wstring wide_name = win32::to_wide(name);
  std::wstring value(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
  value.resize(
      GetEnvironmentVariableW(wide_name.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return win32::to_utf8(value);
}

std::size_t physical_memory_bytes() {
  MEMORYSTATUSEX memory{sizeof memory};
  GlobalMemoryStatusEx(&memory);
  return memory.ullTotalPhys;
}

double resident_megabytes() { return static_cast<double>(memory_counters().WorkingSetSize) / 1e6; }

// The process's private memory: the heap's own count would have to walk it.
double heap_megabytes() { return static_cast<double>(memory_counters().PagefileUsage) / 1e6; }

Duration process_cpu_time() { return cpu_time(GetProcessTimes, GetCurrentProcess()); }

Duration thread_cpu_time() { return cpu_time(GetThreadTimes, GetCurrentThread()); }

std::tm local_time() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  return localtime_s(&local, &now) == 0 ? local : std::tm{};
}

bool stderr_is_terminal() { return win32::is_console(GetStdHandle(STD_ERROR_HANDLE)); }

// A service, or a login through SSH, has windows that nobody sees.
bool has_desktop() {
  USEROBJECTFLAGS station{};
  return GetUserObjectInformationW(GetProcessWindowStation(), UOI_FLAGS, &station, sizeof station,
                                   nullptr) != 0 &&
         (station.dwFlags & WSF_VISIBLE) != 0;
}

}  // namespace stereoscope
