#include "os/windows/win32.hpp"

#include "base/text.hpp"
#include "os/shared_library.hpp"

namespace stereoscope::win32 {

NativeFile open_with(const std::filesystem::path& path, DWORD access, DWORD disposition,
                     std::error_code& error, DWORD flags) {
  HANDLE file = CreateFileW(long_name(path).c_str(), access,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            disposition, flags, nullptr);
  error = error_unless(file != INVALID_HANDLE_VALUE);
  return adopt(file);
}

NativeFile duplicate(HANDLE file, std::error_code& error, bool inherited) {
  HANDLE copy = INVALID_HANDLE_VALUE;
  // As a source, that value would stand for this process.
  error =
      file == INVALID_HANDLE_VALUE
          ? std::make_error_code(std::errc::bad_file_descriptor)
          : error_unless(DuplicateHandle(GetCurrentProcess(), file, GetCurrentProcess(), &copy, 0,
                                         inherited ? TRUE : FALSE, DUPLICATE_SAME_ACCESS) != 0);
  return error ? NativeFile() : adopt(copy);
}

bool is_console(HANDLE file) {
  DWORD mode = 0;
  return GetConsoleMode(file, &mode) != 0;
}

FileIdentity identity_of(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION facts{};
  if (GetFileType(file) != FILE_TYPE_DISK || GetFileInformationByHandle(file, &facts) == 0)
    return std::nullopt;
  return std::pair{facts.dwVolumeSerialNumber,
                   std::uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow};
}

std::error_code last_error() {
  using enum std::errc;
  switch (const DWORD code = GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE: return std::make_error_code(no_such_file_or_directory);
    case ERROR_ACCESS_DENIED: return std::make_error_code(permission_denied);
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return std::make_error_code(file_exists);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return std::make_error_code(no_space_on_device);
    case ERROR_FILE_TOO_LARGE: return std::make_error_code(file_too_large);
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED: return std::make_error_code(broken_pipe);
    default: return {static_cast<int>(code), std::system_category()};
  }
}

std::wstring to_wide(std::string_view utf8) {
  std::wstring wide(utf8.size(), L'\0');
  const int room = static_cast<int>(wide.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), room, wide.data(), room));
  return wide;
}

std::string to_utf8(std::wstring_view wide) {
  std::string utf8(3 * wide.size(), '\0');
  utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  utf8.data(), static_cast<int>(utf8.size()), nullptr, nullptr));
  return utf8;
}

std::wstring long_name(const std::filesystem::path& path) {
  if (path.empty()) return {};
  std::wstring full = absolute_name(path);
  if (full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

bool is_pipe_name(const std::filesystem::path& path) {
  return to_lower(to_utf8(long_name(path))).starts_with(R"(\\.\pipe\)");
}

std::filesystem::path own_folder() {
  return folder_of_library(reinterpret_cast<const void*>(&own_folder));
}

}  // namespace stereoscope::win32
