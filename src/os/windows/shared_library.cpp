#include "os/shared_library.hpp"

#include "base/error.hpp"
#include "os/windows/win32.hpp"

namespace stereoscope {
namespace {

/// Beside this code, or where the program or the system keeps its DLLs: never in the current
/// folder.
void* load_dll(const std::string& name, const std::string& remedy) {
  HMODULE library =
      LoadLibraryExW((win32::own_folder() / name).c_str(), nullptr,
                     LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr)
    library =
        LoadLibraryExW(win32::to_wide(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr) {
    const std::error_code error = win32::last_error();
    throw Error("{} cannot be loaded: {}. {}", name, error.message(), remedy);
  }
  return library;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name, int major_version, std::string remedy)
    : remedy_(std::move(remedy)),
      handle_(load_dll(
          major_version == 0 ? name + ".dll" : fmt::format("{}-{}.dll", name, major_version),
          remedy_)) {}

SharedLibrary SharedLibrary::cuda_driver() { return {"nvcuda", 0, "Install NVIDIA's driver."}; }

void* SharedLibrary::find(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

void* SharedLibrary::symbol(const char* name) const {
  void* found = find(name);
  if (found == nullptr) throw Error("a DLL has no function {}. {}", name, remedy_);
  return found;
}

std::filesystem::path folder_of_library(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExW(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      static_cast<const wchar_t*>(address), &module);
  constexpr DWORD longest_path = 32'768;
  std::wstring name(longest_path, L'\0');
  name.resize(GetModuleFileNameW(module, name.data(), longest_path));
  return std::filesystem::path(name).parent_path();
}

}  // namespace stereoscope
