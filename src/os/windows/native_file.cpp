#include "os/native_file.hpp"

#include <algorithm>
#include <optional>

#include "os/new_file.hpp"
#include "os/windows/win32.hpp"

namespace stereoscope {
namespace {

namespace fs = std::filesystem;
using win32::error_unless;
using win32::handle_of;
using win32::open_with;

constexpr std::size_t most_bytes_in_a_call = 1 << 24;

/// For asking about a file or a folder.
NativeFile open_to_ask(const fs::path& path, std::error_code& error) {
  return open_with(path, 0, OPEN_EXISTING, error, FILE_FLAG_BACKUP_SEMANTICS);
}

/// Linux's names work here too, so that one command serves both.
std::optional<DWORD> standard_stream(const fs::path& path) {
  if (path == "/dev/stdout") return STD_OUTPUT_HANDLE;
  if (path == "/dev/stderr") return STD_ERROR_HANDLE;
  return std::nullopt;
}

/// With links and short names resolved. Empty if there is no such file.
fs::path final_name(const fs::path& path) {
  std::error_code error;
  const NativeFile file = open_to_ask(path, error);
  if (error) return {};
  std::wstring name(GetFinalPathNameByHandleW(handle_of(file), nullptr, 0, 0) + 1, L'\0');
  name.resize(
      GetFinalPathNameByHandleW(handle_of(file), name.data(), static_cast<DWORD>(name.size()), 0));
  return name;
}

DWORD attributes_of(const fs::path& path) {
  return GetFileAttributesW(win32::long_name(path).c_str());
}

}  // namespace

void NativeFile::release(std::intptr_t above_handle) noexcept {
  CloseHandle(reinterpret_cast<HANDLE>(above_handle - 1));
}

NativeFile NativeFile::open_to_read(const fs::path& path, std::error_code& error) {
  return open_with(path, GENERIC_READ, OPEN_EXISTING, error);
}

NativeFile NativeFile::create(const fs::path& path, std::error_code& error) {
  return open_with(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, CREATE_NEW, error);
}

NativeFile NativeFile::open_in_place(const fs::path& path, std::error_code& error) {
  if (const std::optional<DWORD> stream = standard_stream(path))
    return win32::duplicate(GetStdHandle(*stream), error);
  return open_with(path == "/dev/null" ? "NUL" : path, GENERIC_WRITE, OPEN_EXISTING, error);
}

std::uint64_t NativeFile::size(std::error_code& error) const {
  LARGE_INTEGER bytes{};
  error = error_unless(GetFileSizeEx(handle_of(*this), &bytes) != 0);
  return static_cast<std::uint64_t>(bytes.QuadPart);
}

std::size_t NativeFile::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes,
                                std::error_code& error) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  const auto wanted = static_cast<DWORD>(std::min(bytes.size(), most_bytes_in_a_call));
  DWORD got = 0;
  error = error_unless(ReadFile(handle_of(*this), bytes.data(), wanted, &got, &place) != 0 ||
                       GetLastError() == ERROR_HANDLE_EOF);
  return error ? 0 : got;
}

std::error_code NativeFile::append(std::span<const std::string_view> pieces) const {
  for (std::string_view left : pieces) {
    for (DWORD written = 0; !left.empty(); left.remove_prefix(written)) {
      const auto bytes = static_cast<DWORD>(std::min(left.size(), most_bytes_in_a_call));
      if (WriteFile(handle_of(*this), left.data(), bytes, &written, nullptr) == 0)
        return win32::last_error();
    }
  }
  return {};
}

void NativeFile::cut_to(std::uint64_t size) const {
  LARGE_INTEGER place{};
  place.QuadPart = static_cast<LONGLONG>(size);
  if (SetFilePointerEx(handle_of(*this), place, nullptr, FILE_BEGIN) != 0)
    SetEndOfFile(handle_of(*this));
}

// Windows has no such call. It writes its cache behind within seconds by itself.
void NativeFile::start_sync() const {}

std::error_code NativeFile::sync() const {
  // On a pipe, this would wait for the reader.
  return error_unless(GetFileType(handle_of(*this)) != FILE_TYPE_DISK ||
                      FlushFileBuffers(handle_of(*this)) != 0);
}

bool NativeFile::is_deleted() const {
  FILE_STANDARD_INFO facts{};
  return GetFileInformationByHandleEx(handle_of(*this), FileStandardInfo, &facts, sizeof facts) !=
             0 &&
         (facts.DeletePending != 0 || facts.NumberOfLinks == 0);
}

bool is_written_in_place(const fs::path& path) {
  if (standard_stream(path) || path == "/dev/null") return true;
  // NUL and CON become \\.\NUL and \\.\CON. \\.\C:\name is a plain file.
  const std::wstring name = win32::long_name(path);
  return name.starts_with(LR"(\\.\)") && name.find(L':') == std::wstring::npos;
}

fs::path followed(fs::path path) {
  const DWORD attributes = attributes_of(path);
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
    return path;
  const fs::path end = final_name(path);
  return end.empty() ? path : end;
}

bool is_taken(const fs::path& path) { return attributes_of(path) != INVALID_FILE_ATTRIBUTES; }

FileIdentity identity_of(const fs::path& path) {
  // Opening a pipe would use it up.
  if (is_written_in_place(path)) return std::nullopt;
  std::error_code error;
  const NativeFile file = open_to_ask(path, error);
  return error ? std::nullopt : win32::identity_of(handle_of(file));
}

fs::file_type type_of(const fs::path& path, std::error_code& error) {
  error.clear();
  if (is_written_in_place(path)) return fs::file_type::character;
  const DWORD attributes = attributes_of(path);
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0)
    open_to_ask(path, error);  // A link may lead nowhere.
  if (attributes == INVALID_FILE_ATTRIBUTES) error = win32::last_error();
  if (error) return fs::file_type::not_found;
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? fs::file_type::directory
                                                      : fs::file_type::regular;
}

fs::path normal_name(const fs::path& path) {
  const bool on_server = path.native().find_first_not_of(L"\\/") == 2;
  return on_server ? absolute_name(path) : path.lexically_normal();
}

fs::path absolute_name(const fs::path& path) {
  std::wstring full(GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), L'\0');
  if (full.empty()) return path;
  full.resize(
      GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  return full;
}

std::string_view letters_not_in_names() { return R"(:*?"<>|)"; }

fs::path canonical_name(const fs::path& path) {
  const fs::path full = win32::long_name(path);
  const fs::path folder = final_name(full.parent_path());
  std::wstring name = folder.empty() ? full : folder / full.filename();
  CharLowerBuffW(name.data(), static_cast<DWORD>(name.size()));
  return name;
}

std::error_code write_access(const fs::path& path) {
  std::error_code error;
  const fs::file_type type = type_of(path, error);
  if (type == fs::file_type::regular) return std::make_error_code(std::errc::not_a_directory);
  if (type == fs::file_type::directory)
    open_with(path, FILE_ADD_FILE, OPEN_EXISTING, error, FILE_FLAG_BACKUP_SEMANTICS);
  // Some network drives will not open a folder so, and take a file all the same.
  return type != fs::file_type::directory || error == std::errc::permission_denied
             ? error
             : std::error_code();
}

std::error_code rename_file(const fs::path& from, const fs::path& to, bool replace) {
  // A virus scanner or the indexer holds a new file for a moment.
  for (int tries = 1;; ++tries) {
    if (MoveFileExW(win32::long_name(from).c_str(), win32::long_name(to).c_str(),
                    replace ? MOVEFILE_REPLACE_EXISTING : 0) != 0)
      return {};
    const DWORD code = GetLastError();
    if (tries == 20 || (code != ERROR_SHARING_VIOLATION && code != ERROR_ACCESS_DENIED))
      return win32::last_error();
    Sleep(25);
  }
}

void remove_file(const fs::path& path) noexcept { DeleteFileW(win32::long_name(path).c_str()); }

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

}  // namespace stereoscope
