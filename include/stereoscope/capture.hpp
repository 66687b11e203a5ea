// Rectified stereo pairs from cameras, files or your own frames. See docs/library.md.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stereoscope/api.hpp>
#include <stereoscope/error.hpp>
#include <stereoscope/log.hpp>
#include <stereoscope/options.hpp>
#include <stereoscope/stereo_pair.hpp>
#include <stop_token>
#include <string>

namespace stereoscope {

/// What a program needs of a capture. What its user may choose is in `Options`.
struct CaptureSetup {
  using GlFunction = void (*)();

  Destination destination = Destination::host;
  /// Finds OpenGL's functions, as glfwGetProcAddress does. Textures need it.
  GlFunction (*gl_loader)(const char* name) = nullptr;
  /// Files loop at their own rate, and the newest pair wins. Otherwise each stored pair comes once.
  bool real_time = false;
  /// If the frames change so that the calibration no longer fits, warn and go on unrectified.
  /// Otherwise `next` throws.
  bool survive_misfit = false;
  /// How many pairs you may hold at once. Each takes its memory only when it is first needed.
  std::size_t most_held = 8;
  /// Gets this capture's messages, from any thread, in place of standard error.
  LogCallback log = {};
  /// What each pair's `depth` holds. Metres need a calibration whose unit is known.
  DepthOutput depth = DepthOutput::none;
};

/// How the frames that a program pushes lie in memory.
struct FrameFormat {
  Size size;
  std::string pixel_format;  ///< A GenICam, V4L2 or ROS name, as "BayerRG12p".
  std::size_t stride = 0;    ///< Bytes from row to row; 0 for the option `stride`, or no padding.
};

class CaptureCore;

/// A source, its calibration and both eyes' pipelines. Use it from one thread. If it has an OpenGL
/// context, keep that current until the capture and its pairs are gone. Failures throw `Exception`.
class STEREOSCOPE_API StereoCapture {
 public:
  /// Opens `options.sources` and reads the calibration. Pairs start to come at the first `next`.
  explicit StereoCapture(const Options& options, const CaptureSetup& setup = {});
  /// For frames of your own. Hand them over with `push`.
  StereoCapture(const FrameFormat& frames, const Options& options, const CaptureSetup& setup = {});

  StereoCapture(StereoCapture&& other) noexcept;
  StereoCapture& operator=(StereoCapture&& other) noexcept;
  ~StereoCapture();

  /// Waits for a pair. Nothing if the source has ended, the time is up or `stop` is requested.
  std::optional<StereoPair> next(std::chrono::milliseconds timeout = std::chrono::seconds(5),
                                 const std::stop_token& stop = {});
  /// Waits with no time limit.
  std::optional<StereoPair> next(const std::stop_token& stop) {
    return next(std::chrono::milliseconds::max(), stop);
  }
  /// Whether the last pair has been taken.
  [[nodiscard]] bool finished() const;

  /// Copies the frames before it returns. With the option `split`, give the one frame as `left`.
  StereoPair push(const void* left, const void* right = nullptr,
                  std::optional<std::int64_t> time_ns = {});

  /// Those in use: with what a recording adds, and what has been changed since.
  [[nodiscard]] Options options() const;
  /// Changes the calibration, processing, colour or camera settings, for both eyes between two
  /// pairs. It throws if any other option differs from `options()`. A failure changes nothing.
  void set_options(const Options& options);

  /// 1 for a mono camera.
  [[nodiscard]] std::size_t eyes() const;
  /// Of the pairs to come, until the frames or the calibration change. Each pair has its own.
  [[nodiscard]] const StereoGeometry& geometry() const;
  [[nodiscard]] Size picture_size(std::size_t eye = 0) const;
  /// The engine, interop mode and demosaic in use, as "cuda/surface/malvar".
  [[nodiscard]] std::string mode() const;

  /// How many pairs a run from the start gives; 0 if there is no end, as with cameras.
  [[nodiscard]] std::size_t pair_count() const;
  /// For stored pairs: goes on from this one.
  void seek(std::size_t index);

  /// Ends the recording that `options.recording.file` asked for, and waits for the disk. Unlike the
  /// destructor, it throws if the file is not whole.
  void finish_recording();

  /// For Stereoscope's own program. The class is not installed.
  [[nodiscard]] CaptureCore& core() const { return *core_; }
  explicit StereoCapture(std::unique_ptr<CaptureCore> core);

 private:
  std::unique_ptr<CaptureCore> core_;
};

}  // namespace stereoscope
