#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace stereoscope {

/// A failure the user can act on. The message is one line: the cause, then the remedy.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Options that make no sense, whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace stereoscope
