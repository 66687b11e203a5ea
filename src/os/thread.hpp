#pragma once

#include <functional>
#include <future>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"

// Start every thread here, so that it logs where its starter does.
namespace stereoscope {

/// `work`, to be called on another thread with this one's log context and kind of error.
template <typename Work>
auto with_this_context(Work work) {
  return [context = log::Scope::current(), kind = ErrorScope::current(), work = std::move(work)](
             auto&&... arguments) mutable -> std::invoke_result_t<Work&, decltype(arguments)...> {
    const log::Scope logging(context);
    const ErrorScope errors(kind);
    return std::invoke(work, std::forward<decltype(arguments)>(arguments)...);
  };
}

/// As std::jthread: `work` may take a stop token, and must not throw.
template <typename Work>
std::jthread start_thread(Work work) {
  return std::jthread(with_this_context(std::move(work)));
}

/// As std::async, on a thread of its own.
template <typename Work, typename... Args>
auto start_task(Work work, Args&&... arguments) {
  return std::async(std::launch::async, with_this_context(std::move(work)),
                    std::forward<Args>(arguments)...);
}

}  // namespace stereoscope
