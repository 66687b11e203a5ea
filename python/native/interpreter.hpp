#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <stereoscope/log.hpp>
#include <stop_token>
#include <string>

#include "base/log.hpp"

// Where the library's threads, log and failures meet the interpreter.
namespace stereoscope::python {

namespace nb = nanobind;

/// Keeps lines until `flush_log`. It never takes the GIL, so no thread of ours can wait for that.
LogCallback log_to_queue();
const std::shared_ptr<const log::Context>& queue_context();
/// Hands the kept lines to `logging`.
void flush_log();

/// For work that may block. It leaves its log in the queue.
void release_gil_for(const std::function<void()>& work);
/// The same, and then `flush_log`, also after a failure.
void without_gil(const std::function<void()>& work);

/// Runs `work` on a thread of its own while this one looks for signals. After Ctrl-C it requests a
/// stop, and leaves the thread behind if that does not end it soon: `work` must own all it uses.
void run_interruptibly(std::function<void(const std::stop_token&)> work);

/// Turns our exceptions into those of `stereoscope._errors`.
void translate_errors();

/// File names and messages need not be UTF-8.
inline nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }
inline std::string from_bytes(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

}  // namespace stereoscope::python
