#include <array>
#include <cstdlib>
#include <thread>

#include "base/text.hpp"
#include "os/windows/win32.hpp"
#include "support/testing.hpp"

// After windows.h.
#include <fcntl.h>
#include <tlhelp32.h>

namespace stereoscope::test {
namespace {

// Tests write their files byte for byte, as on Linux.
const int binary_files = _fmode = _O_BINARY;

/// The number in a file of the bridge's, once that is there.
std::optional<int> number_in(const std::string& file) {
  return parse_number<int>(trim(read_file(file)));
}

/// 0 if none comes, so that a program that hangs fails one test.
int await_number(const std::string& file) {
  for (const TimePoint limit = Clock::now() + std::chrono::seconds(150); Clock::now() < limit;
       Sleep(4)) {
    if (const std::optional<int> number = number_in(file)) return *number;
  }
  ADD_FAILURE() << file << " was never written";
  return 0;
}

}  // namespace

void set_variable(const char* name, const std::string& value) {
  _wputenv_s(win32::to_wide(name).c_str(), win32::to_wide(value).c_str());
}

std::string needs_linux(const std::string& what) { return "this needs Linux's " + what; }

void make_fifo(const std::string& /*path*/) { FAIL() << needs_linux("named pipes"); }

int open_handles() {
  int count = 0;
  for (std::intptr_t handle = 4; handle < 1 << 13; handle += 4)
    count += GetFileType(reinterpret_cast<HANDLE>(handle)) != FILE_TYPE_UNKNOWN ? 1 : 0;
  return count;
}

int running_threads() {
  const win32::Handle all(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
  int count = 0;
  THREADENTRY32 thread{sizeof thread};
  for (BOOL more = Thread32First(all.get(), &thread); more != 0;
       more = Thread32Next(all.get(), &thread))
    count += thread.th32OwnerProcessID == GetCurrentProcessId() ? 1 : 0;
  return count;
}

std::string beside_the_tests(const std::string& name) {
  return (win32::own_folder() / (name + ".exe")).string();
}

void interrupt_this_process() { send_console_event(CTRL_C_EVENT); }

void send_console_event(std::intptr_t event) {
  // What a console calls, on a new thread, in each of its programs.
  const auto on_event = reinterpret_cast<LPTHREAD_START_ROUTINE>(
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine")));
  const win32::Handle thread(
      CreateThread(nullptr, 0, on_event, reinterpret_cast<void*>(event), 0, nullptr));
}

Process::Process(std::vector<std::string> command) {
  command.emplace_back();
  folder_.write("words", join(command, std::string(1, '\0')));
  const std::wstring bridge = win32::to_wide(setting("STEREOSCOPE_WINE_BRIDGE"));
  std::wstring line = win32::command_line_of({"bridge", folder_.path()});
  STARTUPINFOW start{sizeof start};
  PROCESS_INFORMATION started{};
  // Wine starts a Linux program, but gives no handle to it.
  if (CreateProcessW(bridge.c_str(), line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr,
                     &start, &started) != 0)
    id_ = await_number(folder_.path("id"));
}

// NOLINTNEXTLINE(bugprone-exception-escape): its paths are known to be valid
Process::~Process() {
  signal(Signal::kill);
  wait();
}

void Process::signal(Signal which) const {
  constexpr std::array names{"-INT", "-HUP", "-STOP", "-KILL"};
  if (id_ != 0 && !number_in(folder_.path("status")))
    run({"kill", names.at(static_cast<std::size_t>(which)), std::to_string(id_)});
}

Outcome Process::wait() {
  if (std::exchange(id_, 0) == 0) return {-1, "", "it did not start"};
  return {await_number(folder_.path("status")), read_file(folder_.path("out")), log()};
}

}  // namespace stereoscope::test
