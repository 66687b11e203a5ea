#include "native/capture.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <nlohmann/json.hpp>
#include <thread>

#include "apps/cli/geometry_output.hpp"
#include "capture/capture_core.hpp"
#include "native/options.hpp"
#include "native/pairs.hpp"
#include "native/pushed_array.hpp"

namespace stereoscope::python {
namespace {

using Gpu = std::shared_ptr<cuda::ClientWork>;

void run_on(const Gpu& gpu, const std::function<void()>& work) { gpu ? gpu->run(work) : work(); }

/// With no pair to come, those that are held are not too many. A source may be about to say so.
bool ends_within(const StereoCapture& capture, Duration patience) {
  const TimePoint deadline = Clock::now() + patience;
  while (!capture.finished() && !capture.core().source().has_pair() && Clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return capture.finished();
}

struct Opened {
  Gpu gpu;  ///< The engine's, wherever the pairs go. Null for the CPU.
  std::optional<StereoCapture> capture;
  bool records = false;
};

/// For any number of threads, which take turns. No Python code runs during a turn.
class Capture final : Immovable {
 public:
  /// With `frames`, it is for `push`. `gpu` is an index, or -1 for the thread's current one.
  Capture(const Options& options, const std::optional<FrameFormat>& frames, std::optional<int> gpu,
          bool real_time, std::size_t most_held, int depth_output) {
    const CaptureSetup setup{.destination = gpu ? Destination::device : Destination::host,
                             .real_time = real_time,
                             .most_held = Lender::leases_for(most_held),
                             .log = log_to_queue(),
                             .depth = static_cast<DepthOutput>(depth_output)};
    if (gpu) without_gil([&] { opened_->gpu = gpu_for_output(*gpu); });
    // A pipe or a camera may keep it waiting.
    run_interruptibly([=, opened = opened_](const std::stop_token& /*stop*/) {
      run_on(opened->gpu, [&] {
        opened->capture =
            frames ? StereoCapture(*frames, options, setup) : StereoCapture(options, setup);
      });
      opened->records = !options.recording.file.empty();
      if (!opened->gpu && uses_cuda(opened->capture->core().pipeline().mode().engine))
        opened->gpu = cuda::make_client_work();
    });
    lender_ = std::make_shared<Lender>(most_held, gpu ? opened_->gpu : nullptr);
  }

  ~Capture() override {
    release_gil_for([this] { log::try_quietly([this] { let_go(); }); });
  }

  /// Calls `work` with the capture, in this thread's turn and without the GIL.
  template <typename Work>
  std::invoke_result_t<Work, StereoCapture&> with(const Work& work) {
    using Result = std::invoke_result_t<Work, StereoCapture&>;
    if constexpr (std::is_void_v<Result>) {
      in_turn([&] {
        if (!opened_->capture) throw UsageError("the capture is closed. Open another one.");
        run_on(opened_->gpu, [&] { work(*opened_->capture); });
      });
    } else {
      Result result{};
      with([&](StereoCapture& capture) { result = work(capture); });
      return result;
    }
  }

  /// The pair, if one came in time, and whether the source has ended.
  std::pair<std::optional<Pair>, bool> next(int milliseconds) {
    return with([&](StereoCapture& capture) -> std::pair<std::optional<Pair>, bool> {
      const std::chrono::milliseconds patience(milliseconds);
      if (lender_->is_full() && ends_within(capture, patience)) return {std::nullopt, true};
      lender_->make_room();
      std::optional<StereoPair> pair = capture.next(patience);
      if (!pair) return {std::nullopt, capture.finished()};
      return {Pair{lender_->lend(std::move(*pair))}, false};
    });
  }

  Pair push(const AnyArray& left, const std::optional<AnyArray>& right,
            std::optional<std::int64_t> time_ns) {
    return with([&](StereoCapture& capture) {
      CaptureCore& core = capture.core();
      const PushedArray first = pushed(left, core, "left");
      std::optional<PushedArray> second;
      if (right) second = pushed(*right, core, "right");
      lender_->make_room();
      FramePair frames = core.copy_in(&first, second ? &*second : nullptr,
                                      [](const void* frame, std::uint8_t* to) {
                                        static_cast<const PushedArray*>(frame)->copy_to(to);
                                      });
      if (time_ns) frames.own_time = std::chrono::nanoseconds(*time_ns);
      return Pair{lender_->lend(core.process(frames))};
    });
  }

  /// The stream on which `push` reads this GPU's arrays.
  std::uintptr_t stream_for(int device) {
    return with([&](StereoCapture& /*capture*/) {
      return reinterpret_cast<std::uintptr_t>(reader_for(device).stream());
    });
  }

  void close() {
    in_turn([this] {
      try {
        if (opened_->capture && opened_->records) opened_->capture->finish_recording();
      } catch (const Exception&) {
        let_go();
        throw;
      }
      let_go();
    });
  }

 private:
  static Gpu gpu_for_output(int index) {
    try {
      return cuda::make_client_work(index < 0 ? std::nullopt : std::optional(index));
    } catch (const Error& failure) {
      throw Error({ErrorKind::device, "device"}, "device=\"cuda\" cannot be used: {}",
                  failure.what());
    }
  }

  void in_turn(const std::function<void()>& work) {
    without_gil([&] {
      // A thread that waits holds the first, so one that calls again and again cannot starve it.
      std::unique_lock waiting(queue_);
      const std::scoped_lock turn(turn_);
      waiting.unlock();
      work();
    });
  }

  const cuda::ClientWork& reader_for(int device) {
    Gpu& reader = readers_[device];
    if (!reader) reader = cuda::make_client_work(device);
    return *reader;
  }

  PushedArray pushed(const AnyArray& array, const CaptureCore& core, std::string_view name) {
    const bool on_gpu = array.device_type() == nb::device::cuda::value ||
                        array.device_type() == nb::device::cuda_managed::value;
    return {array, core.pushed_format(), on_gpu ? &reader_for(array.device_id()) : nullptr, name};
  }

  void let_go() {
    lender_->close();
    opened_->capture.reset();
  }

  std::shared_ptr<Opened> opened_ = std::make_shared<Opened>();
  std::shared_ptr<Lender> lender_;
  std::map<int, Gpu> readers_;
  std::mutex queue_;
  std::mutex turn_;
};

/// A method that calls `work` with the `StereoCapture` and its own arguments.
template <typename... Arguments, typename Work>
auto method(Work work) {
  return [work](Capture& self, Arguments... arguments) {
    return self.with([&](StereoCapture& capture) { return work(capture, arguments...); });
  };
}

std::size_t take_in_cpp(StereoCapture& capture) {
  std::size_t count = 0;
  // As in a Python loop, each pair is held until the next has come.
  for (std::optional<StereoPair> pair; (pair = capture.next());) ++count;
  return count;
}

}  // namespace

void bind_capture(nb::module_& module) {
  nb::class_<FrameFormat>(module, "FrameFormat")
      .def("__init__", [](FrameFormat* self, const Options& options) {
        new (self) FrameFormat{options.files.raw.size.value(), options.camera.pixel_format};
      });
  nb::class_<Capture>(module, "Capture")
      .def(nb::init<const Options&, std::optional<FrameFormat>, std::optional<int>, bool,
                    std::size_t, int>(),
           nb::arg("options"), nb::arg("frames").none(), nb::arg("gpu").none(),
           nb::arg("real_time"), nb::arg("most_held"), nb::arg("depth_output"))
      .def("next", &Capture::next)
      .def("push", &Capture::push, nb::arg("left").noconvert(), nb::arg("right").noconvert().none(),
           nb::arg("time_ns").none())
      .def("stream_for", &Capture::stream_for)
      .def("close", &Capture::close)
      .def("seek", method<std::size_t>(
                       [](StereoCapture& capture, std::size_t index) { capture.seek(index); }))
      .def("update",
           [](Capture& self, const Keywords& keywords) {
             const OptionWords words = words_from(keywords);
             self.with([&](StereoCapture& capture) {
               capture.set_options(changed_by(words, capture.options()));
             });
           })
      .def("pair_count", method<>([](StereoCapture& capture) { return capture.pair_count(); }))
      .def("eyes", method<>([](StereoCapture& capture) { return capture.eyes(); }))
      .def("mode", method<>([](StereoCapture& capture) { return capture.mode(); }))
      .def("has_cameras", method<>([](StereoCapture& capture) {
             return capture.core().source().cameras() != nullptr;
           }))
      .def("size", method<>([](StereoCapture& capture) {
             return std::pair(capture.picture_size().width, capture.picture_size().height);
           }))
      .def("geometry", method<>([](StereoCapture& capture) {
             return describe_geometry(capture.geometry()).dump();
           }))
      .def("take_in_cpp", method<>(take_in_cpp));
}

}  // namespace stereoscope::python
