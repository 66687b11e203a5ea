#include <algorithm>
#include <array>
#include <vector>

#include "base/error.hpp"
#include "base/log.hpp"
#include "os/background.hpp"
#include "os/per_thread.hpp"
#include "os/sleep.hpp"
#include "os/windows/win32.hpp"

// After windows.h.
#include <timeapi.h>

namespace stereoscope {
namespace {

using namespace std::chrono_literals;
using Kept = std::vector<std::shared_ptr<void>>;

win32::Handle made_or_throw(HANDLE handle) {
  if (handle == nullptr)
    throw Error("cannot make a timer or an event: {}. Close other programs.",
                win32::last_error().message());
  return win32::Handle(handle);
}

struct PreciseTimer {
  /// CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which MinGW-w64 10 does not define.
  static constexpr DWORD high_resolution = 2;

  win32::Handle handle =
      made_or_throw(CreateWaitableTimerExW(nullptr, nullptr, high_resolution, TIMER_ALL_ACCESS));
};

/// On a thread of its own, which holds no lock of the loader's. While the process ends, none
/// starts.
void WINAPI destroy_kept(void* kept) {
  const auto destroy = [](void* objects) -> DWORD {
    const std::unique_ptr<Kept> owner(static_cast<Kept*>(objects));
    return 0;
  };
  const win32::Handle thread(CreateThread(nullptr, 0, destroy, kept, 0, nullptr));
}

}  // namespace

HANDLE win32::start_timer(Duration length) {
  HANDLE timer = of_this_thread<PreciseTimer>().handle.get();
  LARGE_INTEGER due{};
  // A negative time is counted from now.
  due.QuadPart = -std::max<LONGLONG>(length / 100ns, 1);
  SetWaitableTimer(timer, &due, 0, nullptr, nullptr, FALSE);
  return timer;
}

Duration win32::length_of_ticks(std::int64_t ticks) {
  LARGE_INTEGER hertz{};
  QueryPerformanceFrequency(&hertz);
  return from_milliseconds(1000 * static_cast<double>(ticks) / static_cast<double>(hertz.QuadPart));
}

TimePoint win32::from_performance_counter(std::int64_t ticks) {
  LARGE_INTEGER now{};
  QueryPerformanceCounter(&now);
  return Clock::now() - length_of_ticks(now.QuadPart - ticks);
}

void sleep_until(TimePoint time) {
  for (TimePoint now = Clock::now(); now < time; now = Clock::now())
    WaitForSingleObject(win32::start_timer(time - now), INFINITE);
}

Duration wait_lateness() {
  // It lasts as long as the process.
  static const bool fine_ticks = [] {
    // Windows 11 would ignore it while our window is covered. MinGW-w64 10 lacks the flag's name.
    constexpr ULONG ignore_timer_resolution = 4;
    PROCESS_POWER_THROTTLING_STATE never{PROCESS_POWER_THROTTLING_CURRENT_VERSION,
                                         ignore_timer_resolution, 0};
    SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &never, sizeof never);
    return timeBeginPeriod(1) == TIMERR_NOERROR;
  }();
  return fine_ticks ? 2ms : 17ms;
}

void keep_until_thread_ends(std::shared_ptr<void> object) {
  static const DWORD slot = [] {
    // Windows will call `destroy_kept`, so the library must stay.
    HMODULE own = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       reinterpret_cast<const wchar_t*>(&destroy_kept), &own);
    return FlsAlloc(destroy_kept);
  }();
  auto* kept = static_cast<Kept*>(FlsGetValue(slot));
  if (kept == nullptr) FlsSetValue(slot, kept = new Kept);
  kept->push_back(std::move(object));
}

struct WakeSignal::Semaphore {
  win32::Handle event = made_or_throw(CreateEventW(nullptr, FALSE, FALSE, nullptr));
};

WakeSignal::WakeSignal() : semaphore_(std::make_unique<Semaphore>()) {}

WakeSignal::~WakeSignal() = default;

void WakeSignal::notify() { SetEvent(semaphore_->event.get()); }

void WakeSignal::wait() { WaitForSingleObject(semaphore_->event.get(), INFINITE); }

void WakeSignal::wait_for(Duration longest) {
  const std::array either{semaphore_->event.get(), win32::start_timer(longest)};
  WaitForMultipleObjects(2, either.data(), FALSE, INFINITE);
}

void run_in_background(CoreShare share) {
  // Windows has no shares: a lower thread gets only what the others leave.
  SetThreadPriorityBoost(GetCurrentThread(), TRUE);
  if (share != CoreShare::half &&
      SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL) == 0)
    log::debug("a background thread keeps its priority: {}", win32::last_error().message());
}

// Windows has no such signals: the write just fails.
void block_write_signals() {}

}  // namespace stereoscope
