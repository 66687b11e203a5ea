#pragma once

#include <string>

namespace stereoscope {

/// A library that is loaded when it is first needed, so that the program starts without it. It
/// stays loaded, as its threads and globals may outlive any owner.
class SharedLibrary {
 public:
  /// `name` is as "avformat". Throws an Error with the loader's reason, then `remedy`.
  SharedLibrary(const std::string& name, int major_version, std::string remedy);

  /// Of this library, or of one that it links. Throws likewise.
  [[nodiscard]] void* symbol(const char* name) const;

 private:
  [[noreturn]] void fail() const;

  std::string remedy_;
  void* handle_;
};

}  // namespace stereoscope

/// Declares a member that points to the library's function of the same name.
// NOLINTBEGIN(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)
#define STEREOSCOPE_IMPORT(library, name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.symbol(#name))
// NOLINTEND(cppcoreguidelines-macro-usage,bugprone-macro-parentheses)
