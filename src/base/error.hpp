#pragma once

#include <fmt/format.h>

#include <stereoscope/error.hpp>
#include <string_view>
#include <utility>

#include "base/immovable.hpp"

namespace stereoscope {

/// Gives its kind to each `Error` that this thread makes while it lives. A subsystem opens one
/// where it is entered, so that shared code need not know whom it works for. The innermost wins.
class ErrorScope : Immovable {
 public:
  explicit ErrorScope(ErrorKind kind) : outer_(std::exchange(innermost, kind)) {}
  ~ErrorScope() override { innermost = outer_; }

  static ErrorKind current() { return innermost; }

 private:
  static inline thread_local ErrorKind innermost = ErrorKind::other;
  ErrorKind outer_;
};

/// What code may ask of an error: `Error({.option = "bits"}, "...")`.
struct ErrorFields {
  ErrorKind kind = ErrorScope::current();
  std::string_view option;
};

/// A failure the user can act on. The message is one line: the cause, then the remedy.
class Error : public Exception {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : Error(ErrorFields{}, message, std::forward<Args>(args)...) {}

  template <typename... Args>
  Error(ErrorFields fields, fmt::format_string<Args...> message, Args&&... args)
      : Exception(fields.kind, fmt::format(message, std::forward<Args>(args)...),
                  std::string(fields.option)) {}
};

/// Options that make no sense, whatever the files hold. Its kind is always `usage`.
class UsageError : public Error {
 public:
  template <typename... Args>
  explicit UsageError(fmt::format_string<Args...> message, Args&&... args)
      : UsageError(ErrorFields{}, message, std::forward<Args>(args)...) {}

  template <typename... Args>
  UsageError(ErrorFields fields, fmt::format_string<Args...> message, Args&&... args)
      : Error({ErrorKind::usage, fields.option}, message, std::forward<Args>(args)...) {}
};

}  // namespace stereoscope
