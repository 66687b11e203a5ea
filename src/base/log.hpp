#pragma once

#include <fmt/format.h>

#include <memory>
#include <stereoscope/log.hpp>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/immovable.hpp"

/// Logs from any thread. Keeps spdlog's headers out of ours.
namespace stereoscope::log {

using Level = LogLevel;

/// Where one client's log goes.
struct Context {
  Level level = Level::info;  ///< The lowest that is shown.
  LogCallback callback;       ///< Empty for standard error.
};

/// Sets the calling thread's context while it lives. os/thread.hpp hands it on to new threads.
class Scope : Immovable {
 public:
  explicit Scope(std::shared_ptr<const Context> context);
  ~Scope() override;

  /// The calling thread's context, or null.
  static std::shared_ptr<const Context> current();

 private:
  std::shared_ptr<const Context> context_;
  const Scope* outer_;
};

/// For threads with no context, which log to standard error. Only a program calls it.
void set_level(Level lowest_shown);
void write(Level level, std::string_view message);

template <typename... Args>
void debug(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::debug, fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
void info(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::info, fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
void warn(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::warning, fmt::format(message, std::forward<Args>(args)...));
}

/// For work that may fail with no harm: an Error only goes to the debug log, and gives false.
template <typename Work>
bool try_quietly(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& failure) {
    write(Level::debug, failure.what());
    return false;
  }
}

}  // namespace stereoscope::log
