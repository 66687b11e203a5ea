#pragma once

#include <filesystem>
#include <string>

namespace stereoscope {

/// A library that is loaded when it is first needed, so that the program starts without it. It
/// stays loaded, as its threads and globals may outlive any owner.
class SharedLibrary {
 public:
  /// `name` is as "avformat"; on Windows, version 0 stands for none. Throws an Error with the
  /// loader's reason, then `remedy`.
  SharedLibrary(const std::string& name, int major_version, std::string remedy);

  /// NVIDIA's, whose name differs from system to system.
  static SharedLibrary cuda_driver();

  /// Null if it is absent. On Linux, the libraries that this one links are searched too.
  [[nodiscard]] void* find(const char* name) const;
  /// The same, but throws as the constructor does.
  [[nodiscard]] void* symbol(const char* name) const;

 private:
  std::string remedy_;
  void* handle_;
};

/// Of the loaded library or program that holds this function or variable.
std::filesystem::path folder_of_library(const void* address);

}  // namespace stereoscope

/// Declares a pointer to the library's function of the same name. Where a header makes the name a
/// macro for a later version of the function, it is that version.
// NOLINTBEGIN(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)
#define STEREOSCOPE_IMPORT(library, name) STEREOSCOPE_IMPORT_EXACTLY(library, name)
#define STEREOSCOPE_IMPORT_EXACTLY(library, name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.symbol(#name))
// NOLINTEND(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)
