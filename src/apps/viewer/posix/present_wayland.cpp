// wp_presentation, through the libwayland-client that GLFW has loaded. Linking that library would
// make X11 machines need it, and a bundled copy breaks a newer Mesa.
#include <array>
#include <deque>
#include <list>

#include "apps/viewer/posix/present_wayland.hpp"
#include "apps/viewer/window.hpp"
#include "base/error.hpp"
#include "os/posix/system.hpp"

namespace stereoscope {
namespace {

using Word = std::uint32_t;

// The layouts of wl_message and wl_interface, and the messages of presentation-time.xml, version 1.
struct WaylandInterface;
constexpr std::array<const WaylandInterface*, 7> untyped{};

struct WaylandMessage {
  const char* name;
  const char* signature;
  const WaylandInterface* const* types = untyped.data();
};

struct WaylandInterface {
  const char* name;
  int version;
  int request_count;
  const WaylandMessage* requests;
  int event_count;
  const WaylandMessage* events;
};

constexpr std::array<WaylandMessage, 3> feedback_events{
    {{"sync_output", "o"}, {"presented", "uuuuuuu"}, {"discarded", ""}}};
constexpr WaylandInterface feedback_interface{"wp_presentation_feedback", 1, 0, nullptr, 3,
                                              feedback_events.data()};
constexpr std::array<const WaylandInterface*, 2> feedback_types{nullptr, &feedback_interface};
constexpr std::array<WaylandMessage, 2> presentation_requests{
    {{"destroy", ""}, {"feedback", "on", feedback_types.data()}}};
constexpr WaylandMessage clock_event{"clock_id", "u"};
constexpr WaylandInterface presentation_interface{
    "wp_presentation", 1, 2, presentation_requests.data(), 1, &clock_event};
constexpr Word get_registry_request = 1;
constexpr Word bind_request = 0;
constexpr Word feedback_request = 1;
constexpr Word vsync_flag = 1;

template <typename Symbol>
Symbol* wayland_symbol(const char* name) {
  void* symbol = loaded_symbol("libwayland-client.so.0", name);
  if (symbol == nullptr)
    throw Error({ErrorKind::device}, "libwayland-client has no {}. Update it, or use X11.", name);
  return reinterpret_cast<Symbol*>(symbol);
}

class WaylandClock final : public PresentClock {
 public:
  WaylandClock(void* display, void* surface) : surface_(surface) {
    struct RegistryListener {
      void (*added)(void*, void*, Word, const char*, Word);
      void (*removed)(void*, void*, Word);
    };
    static constexpr RegistryListener listener{
        [](void* clock, void* registry, Word name, const char* interface, Word /*version*/) {
          if (std::string_view(interface) == presentation_interface.name)
            static_cast<WaylandClock*>(clock)->bind(registry, name);
        },
        [](void* /*clock*/, void* /*registry*/, Word /*name*/) {}};
    const Proxy registry(
        construct_(display, get_registry_request,
                   wayland_symbol<WaylandInterface>("wl_registry_interface"), 1, nullptr),
        destroy_);
    listen_(registry.get(), &listener, this);
    // The first brings the list of interfaces, and the second the clock's id.
    const auto round_trip = wayland_symbol<int(void*)>("wl_display_roundtrip");
    for (int trip = 0; trip < 2; ++trip) {
      if (round_trip(display) < 0)
        throw Error({ErrorKind::device}, "the Wayland compositor hung up. Start the viewer again.");
    }
  }

  [[nodiscard]] bool offered() const { return clock_id_.has_value(); }
  [[nodiscard]] std::string_view name() const override { return "wp_presentation"; }

  void before_swap(std::uint64_t number) override {
    // GLFW may skip a hidden window's swaps, whose requests would pile up in the compositor.
    if (awaited_.size() == most_awaited_swaps) return;
    struct FeedbackListener {
      void (*output)(void*, void*, void*);
      void (*presented)(void*, void*, Word, Word, Word, Word, Word, Word, Word);
      void (*discarded)(void*, void*);
    };
    static constexpr FeedbackListener listener{
        [](void* /*clock*/, void* /*feedback*/, void* /*output*/) {},
        [](void* data, void* feedback, Word high, Word seconds, Word nanoseconds, Word period,
           Word /*count_high*/, Word /*count*/, Word flags) {
          auto& clock = *static_cast<WaylandClock*>(data);
          const Duration stamp = std::chrono::seconds(std::uint64_t{high} << 32 | seconds) +
                                 std::chrono::nanoseconds(nanoseconds);
          PresentReport report{.time = from_system_clock(clock.clock_id_.value_or(0), stamp)};
          if ((flags & vsync_flag) != 0 && period > 0)
            report.period = std::chrono::nanoseconds(period);
          clock.finish(feedback, report);
        },
        [](void* clock, void* feedback) {
          static_cast<WaylandClock*>(clock)->finish(feedback, {});
        }};
    Proxy feedback(construct_(presentation_.get(), feedback_request, &feedback_interface, 1,
                              surface_, nullptr),
                   destroy_);
    listen_(feedback.get(), &listener, this);
    awaited_.push_back({std::move(feedback), number});
  }

  /// GLFW's event loop calls the listeners.
  std::optional<PresentReport> next_report() override {
    if (reports_.empty()) return std::nullopt;
    const PresentReport report = reports_.front();
    reports_.pop_front();
    return report;
  }

 private:
  using Proxy = std::unique_ptr<void, void (*)(void*)>;
  struct Awaited {
    Proxy feedback;
    std::uint64_t swap;
  };

  void bind(void* registry, Word name) {
    static constexpr void (*listener)(void*, void*, Word) = [](void* clock, void* /*from*/,
                                                               Word id) {
      static_cast<WaylandClock*>(clock)->clock_id_ = static_cast<int>(id);
    };
    presentation_.reset(construct_(registry, bind_request, &presentation_interface, 1, name,
                                   presentation_interface.name, Word{1}, nullptr));
    listen_(presentation_.get(), static_cast<const void*>(&listener), this);
  }

  void finish(void* feedback, PresentReport report) {
    awaited_.remove_if([&](const Awaited& awaited) {
      if (awaited.feedback.get() == feedback) report.swap = awaited.swap;
      return awaited.feedback.get() == feedback;
    });
    reports_.push_back(report);
  }

  using Construct = void*(void*, Word, const WaylandInterface*, Word, ...);
  using Listen = int(void*, const void*, void*);
  Construct* construct_ = wayland_symbol<Construct>("wl_proxy_marshal_constructor_versioned");
  Listen* listen_ = wayland_symbol<Listen>("wl_proxy_add_listener");
  void (*destroy_)(void*) = wayland_symbol<void(void*)>("wl_proxy_destroy");

  void* surface_;
  Proxy presentation_{nullptr, destroy_};
  std::optional<int> clock_id_;
  std::list<Awaited> awaited_;
  std::deque<PresentReport> reports_;
};

}  // namespace

std::unique_ptr<PresentClock> open_wayland_clock(const Window& window) {
  // GLFW 3.3 has these only when it was built for Wayland.
  const auto display =
      reinterpret_cast<void* (*)()>(loaded_symbol(nullptr, "glfwGetWaylandDisplay"));
  const auto surface =
      reinterpret_cast<void* (*)(GLFWwindow*)>(loaded_symbol(nullptr, "glfwGetWaylandWindow"));
  if (window.system_name() != "Wayland" || display == nullptr || surface == nullptr) return nullptr;
  auto clock = std::make_unique<WaylandClock>(display(), surface(window.handle()));
  return clock->offered() ? std::move(clock) : nullptr;
}

}  // namespace stereoscope
