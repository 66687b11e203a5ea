#pragma once

#include <windows.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/time.hpp"
#include "base/unique_handle.hpp"
#include "os/files.hpp"

// What the files for Windows share.
namespace stereoscope::win32 {

inline void close_handle(HANDLE handle) noexcept { CloseHandle(handle); }
/// For the calls that give null when they fail. A file's handle goes into a NativeFile.
using Handle = UniqueHandle<HANDLE, close_handle>;

inline HANDLE handle_of(const NativeFile& file) { return reinterpret_cast<HANDLE>(file.handle()); }
inline NativeFile adopt(HANDLE file) { return NativeFile(reinterpret_cast<std::intptr_t>(file)); }
/// Others may read, write and delete the file meanwhile, as on Linux.
NativeFile open_with(const std::filesystem::path& path, DWORD access, DWORD disposition,
                     std::error_code& error, DWORD flags = FILE_ATTRIBUTE_NORMAL);
/// A handle of our own to what this one stands for.
NativeFile duplicate(HANDLE file, std::error_code& error, bool inherited = false);
bool is_console(HANDLE file);
FileIdentity identity_of(HANDLE file);

/// Of GetLastError.
std::error_code last_error();
inline std::error_code error_unless(bool done) { return done ? std::error_code() : last_error(); }

std::wstring to_wide(std::string_view utf8);
std::string to_utf8(std::wstring_view wide);

/// The form of a path that is free of the limit of 260 characters.
std::wstring long_name(const std::filesystem::path& path);
/// Whether it is as \\.\pipe\NAME.
bool is_pipe_name(const std::filesystem::path& path);
/// Of the program or library that this code is in.
std::filesystem::path own_folder();

/// What CommandLineToArgvW turns back into these words.
std::wstring command_line_of(const std::vector<std::string>& words);

/// The calling thread's precise timer, set to be signalled after `length`.
HANDLE start_timer(Duration length);
/// A reading of QueryPerformanceCounter, on our own clock.
TimePoint from_performance_counter(std::int64_t ticks);
Duration length_of_ticks(std::int64_t ticks);

}  // namespace stereoscope::win32
