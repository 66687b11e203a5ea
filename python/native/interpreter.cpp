#include "native/interpreter.hpp"

#include <fmt/format.h>

#include <chrono>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "base/passwords.hpp"
#include "os/thread.hpp"

namespace stereoscope::python {
namespace {

using namespace std::chrono_literals;

class LogQueue {
 public:
  using Lines = std::vector<std::pair<LogLevel, std::string>>;

  void add(LogLevel level, std::string_view line) {
    // Details must not crowd out the warnings.
    const std::size_t most = level == LogLevel::debug ? 1000 : 2000;
    const std::scoped_lock lock(mutex_);
    if (lines_.size() < most) {
      lines_.emplace_back(level, line);
    } else if (level != LogLevel::debug) {
      ++lost_;
    }
  }

  Lines take() {
    const std::scoped_lock lock(mutex_);
    if (const std::size_t lost = std::exchange(lost_, 0); lost > 0)
      lines_.emplace_back(LogLevel::warning, fmt::format("{} more lines are left out", lost));
    return std::exchange(lines_, {});
  }

 private:
  std::mutex mutex_;
  Lines lines_;
  std::size_t lost_ = 0;
};

/// Callbacks share it, as a thread that was left behind may log while the process ends.
const std::shared_ptr<LogQueue>& log_queue() {
  static const auto queue = std::make_shared<LogQueue>();
  return queue;
}

void take_gil_back(PyThreadState* state) noexcept {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // Before 3.14, an interpreter that is ending unwinds its daemon threads from here, which would
    // abort the process. Later ones leave them waiting, as this does.
    for (;;) std::this_thread::sleep_for(1h);
  }
}

const char* kind_name(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::usage: return "usage";
    case ErrorKind::input: return "input";
    case ErrorKind::calibration: return "calibration";
    case ErrorKind::camera: return "camera";
    case ErrorKind::device: return "device";
    case ErrorKind::output: return "output";
    case ErrorKind::other: break;
  }
  return "other";
}

}  // namespace

LogCallback log_to_queue() {
  return [queue = log_queue()](LogLevel level, std::string_view line) { queue->add(level, line); };
}

const std::shared_ptr<const log::Context>& queue_context() {
  static const auto context =
      std::make_shared<const log::Context>(log::Context{LogLevel::debug, log_to_queue()});
  return context;
}

void flush_log() {
  for (const auto& [level, line] : log_queue()->take())
    nb::module_::import_("stereoscope._errors")
        .attr("log")(static_cast<int>(level), to_bytes(line));
}

void release_gil_for(const std::function<void()>& work) {
  const log::Scope logging(queue_context());
  const std::unique_ptr<PyThreadState, decltype(&take_gil_back)> released(PyEval_SaveThread(),
                                                                          take_gil_back);
  work();
}

void without_gil(const std::function<void()>& work) {
  std::exception_ptr failure;
  release_gil_for([&] {
    try {
      work();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  });
  flush_log();
  if (failure) std::rethrow_exception(failure);
}

void run_interruptibly(std::function<void(const std::stop_token&)> work) {
  std::packaged_task<void(const std::stop_token&)> task(std::move(work));
  std::future<void> done = task.get_future();
  std::jthread thread;
  release_gil_for([&] { thread = start_thread(std::move(task)); });
  const auto ends_within = [&](std::chrono::milliseconds time) {
    release_gil_for([&] {
      if (done.wait_for(time) == std::future_status::ready) thread.join();
    });
    return !thread.joinable();
  };
  try {
    while (!ends_within(50ms)) {
      flush_log();
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
    }
  } catch (const nb::python_error&) {
    thread.request_stop();
    if (!ends_within(1s)) thread.detach();
    throw;
  }
  flush_log();
  done.get();
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Exception& failure) {
      const nb::object error = nb::module_::import_("stereoscope._errors")
                                   .attr("from_library")(kind_name(failure.kind()),
                                                         to_bytes(hide_passwords(failure.what())),
                                                         failure.option().c_str());
      PyErr_SetObject(error.type().ptr(), error.ptr());
    }
  });
}

}  // namespace stereoscope::python
