#include "os/program.hpp"

#include <fcntl.h>
#include <io.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "os/new_file.hpp"
#include "os/windows/win32.hpp"

// After windows.h.
#include <shellapi.h>

// On a hybrid laptop, NVIDIA's driver then draws the window on the GPU that CUDA uses.
extern "C" {
__declspec(dllexport) DWORD NvOptimusEnablement = 1;  // NOLINT(readability-identifier-naming)
}

namespace stereoscope {
namespace {

std::atomic<void (*)(bool)> stop_handler = nullptr;
std::atomic<UINT> code_page_before = 0;

/// The console outlives us, and its next program expects the old one.
void restore_code_page() {
  if (code_page_before != 0) SetConsoleOutputCP(code_page_before);
}

BOOL WINAPI on_console_event(DWORD event) {
  const bool typed = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  stop_handler.load()(typed);
  // For a closed console, Windows ends the process when this returns, or else after five seconds.
  if (!typed) Sleep(INFINITE);
  return TRUE;
}

void free_words(wchar_t** words) noexcept { LocalFree(static_cast<void*>(words)); }

/// The help puts patterns in single quotes, which cmd.exe passes on.
std::string without_quotes_of_pattern(const std::string& word) {
  const bool quoted = word.size() > 2 && word.starts_with('\'') && word.ends_with('\'');
  return quoted && word.find_first_of("*?[{") != std::string::npos && !is_taken(word)
             ? word.substr(1, word.size() - 2)
             : word;
}

}  // namespace

void prepare_standard_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) {
    if (_fileno(stream) >= 0) _setmode(_fileno(stream), _O_BINARY);
  }
  code_page_before = GetConsoleOutputCP();
  if (std::atexit(restore_code_page) == 0) SetConsoleOutputCP(CP_UTF8);
  // For the log's colours and the progress bar.
  if (DWORD mode = 0; GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0)
    SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::vector<std::string> program_arguments(int /*count*/, const char* const* /*arguments*/) {
  int count = 0;
  const UniqueHandle<wchar_t**, free_words> words(CommandLineToArgvW(GetCommandLineW(), &count));
  std::vector<std::string> arguments;
  for (int i = 0; i < count; ++i)
    arguments.push_back(without_quotes_of_pattern(win32::to_utf8(words.get()[i])));
  return arguments;
}

void catch_stop_signals(void (*handler)(bool insistent)) {
  stop_handler = handler;
  SetConsoleCtrlHandler(on_console_event, TRUE);
}

void end_process(int status) {
  restore_code_page();
  // ExitProcess would call into each DLL, and a driver that is stuck may not return.
  for (;;) TerminateProcess(GetCurrentProcess(), static_cast<UINT>(status));
}

}  // namespace stereoscope
