#include "os/process.hpp"

#include <array>

#include "os/system.hpp"
#include "os/temporary_file.hpp"
#include "os/windows/win32.hpp"

namespace stereoscope {
namespace {

void require_success(BOOL done) {
  if (done == 0) throw std::system_error(win32::last_error());
}

/// Beside this program, or on PATH. Windows itself would look in the current folder too.
std::wstring find_program(const std::string& name) {
  const std::wstring folders =
      win32::own_folder().native() + L';' + win32::to_wide(environment_variable("PATH"));
  std::wstring path(32'768, L'\0');
  path.resize(SearchPathW(folders.c_str(), win32::to_wide(name).c_str(), L".exe",
                          static_cast<DWORD>(path.size()), path.data(), nullptr));
  require_success(path.empty() ? FALSE : TRUE);
  return path;
}

NativeFile copy_of(const NativeFile& file, bool inherited) {
  std::error_code error;
  NativeFile copy = win32::duplicate(win32::handle_of(file), error, inherited);
  if (error) throw std::system_error(error);
  return copy;
}

void end_attributes(LPPROC_THREAD_ATTRIBUTE_LIST list) noexcept {
  DeleteProcThreadAttributeList(list);
}

}  // namespace

std::wstring win32::command_line_of(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "\"" : " \"";
    // Backslashes count double only before a quote.
    std::size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, '\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += letter;
    }
    line.append(backslashes, '\\') += '"';
  }
  return to_wide(line);
}

ChildProcess::ChildProcess(std::vector<std::string> command, const NewFile& standard_output)
    : messages_(copy_of(TemporaryFile().native(), false)) {
  const std::wstring program = find_program(command.at(0));
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  require_success(CreatePipe(&reading, &writing, nullptr, 1 << 20));
  input_ = win32::adopt(writing);
  const std::array theirs{copy_of(win32::adopt(reading), true),
                          copy_of(standard_output.native(), true), copy_of(messages_, true)};
  std::array handles{win32::handle_of(theirs[0]), win32::handle_of(theirs[1]),
                     win32::handle_of(theirs[2])};

  // Only these are inherited, or a second child would keep the first one's input open.
  SIZE_T bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &bytes);
  std::vector<std::byte> room(bytes);
  auto* list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
  require_success(InitializeProcThreadAttributeList(list, 1, 0, &bytes));
  const UniqueHandle<LPPROC_THREAD_ATTRIBUTE_LIST, end_attributes> attributes(list);
  require_success(UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                            static_cast<void*>(handles.data()), sizeof handles,
                                            nullptr, nullptr));
  STARTUPINFOEXW start{{.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = handles[0],
                        .hStdOutput = handles[1],
                        .hStdError = handles[2]},
                       list};
  PROCESS_INFORMATION started{};
  // With no console, neither Ctrl-C nor the closing of ours reaches it.
  require_success(CreateProcessW(program.c_str(), win32::command_line_of(command).data(), nullptr,
                                 nullptr, TRUE, DETACHED_PROCESS | EXTENDED_STARTUPINFO_PRESENT,
                                 nullptr, nullptr, &start.StartupInfo, &started));
  CloseHandle(started.hThread);
  id_ = reinterpret_cast<std::intptr_t>(started.hProcess);
}

ChildProcess::~ChildProcess() {
  if (id_ != 0) TerminateProcess(reinterpret_cast<HANDLE>(id_), 1);
  wait();
}

bool ChildProcess::send(std::string_view bytes) const { return !input_.append({&bytes, 1}); }

bool ChildProcess::wait() {
  input_ = {};
  const win32::Handle process(reinterpret_cast<HANDLE>(std::exchange(id_, 0)));
  DWORD status = 1;
  return process && WaitForSingleObject(process.get(), INFINITE) == WAIT_OBJECT_0 &&
         GetExitCodeProcess(process.get(), &status) != 0 && status == 0;
}

}  // namespace stereoscope
