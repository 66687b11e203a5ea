#include "base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/ansicolor_sink.h>

// On Windows, the compiled library lacks this sink.
#include <spdlog/sinks/ansicolor_sink-inl.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <string>

#include "base/passwords.hpp"

namespace stereoscope::log {
namespace {

std::atomic<Level> process_level = Level::info;
thread_local const Scope* innermost_scope = nullptr;

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("stereoscope", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>());
    made.set_formatter(std::make_unique<spdlog::pattern_formatter>(
        "%^%l%$: %v", spdlog::pattern_time_type::local, "\n"));
    made.set_level(spdlog::level::debug);
    return made;
  }();
  return instance;
}

constexpr std::array spdlog_levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                   spdlog::level::err};

void call_back(const LogCallback& callback, Level level, std::string_view line) {
  // One for all contexts, as they may share a callback. Recursive, as it may call the library.
  static std::recursive_mutex mutex;
  const std::scoped_lock lock(mutex);
  try {
    callback(level, line);
  } catch (...) {  // NOLINT(bugprone-empty-catch): destructors and threads log, and cannot throw.
  }
}

}  // namespace

Scope::Scope(std::shared_ptr<const Context> context)
    : context_(std::move(context)), outer_(std::exchange(innermost_scope, this)) {}

Scope::~Scope() { innermost_scope = outer_; }

std::shared_ptr<const Context> Scope::current() {
  return innermost_scope != nullptr ? innermost_scope->context_ : nullptr;
}

void set_level(Level lowest_shown) { process_level = lowest_shown; }

void write(Level level, std::string_view message) {
  const std::shared_ptr<const Context> context = Scope::current();
  if (level < (context ? context->level : process_level.load())) return;
  // Messages quote file names and contents, which must not break the line or steer the terminal.
  std::string line = hide_passwords(message);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  if (context && context->callback) return call_back(context->callback, level, line);
  logger().log(spdlog_levels.at(static_cast<std::size_t>(level)), line);
}

}  // namespace stereoscope::log
