// Stereoscope's pipeline, for your own program. See docs/library.md.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stereoscope/api.hpp>
#include <string>
#include <vector>

struct CUstream_st;  // A cudaStream_t points to one.

namespace stereoscope {  // NOLINT(modernize-concat-nested-namespaces): that needs C++20
// What a later release adds to a structure goes in a new version, so that old programs still run.
inline namespace v1 {

/// Where the pictures are left.
enum class Output {
  host,      ///< In host memory.
  device,    ///< In CUDA device memory, on the calling thread's current device.
  textures,  ///< In the OpenGL context that is current on the calling thread.
};

struct Settings {
  using GlFunction = void (*)();

  Output output = Output::host;
  /// The command line's options for frames, cameras, calibration, processing and colour, a word
  /// each, as {"--calib", "rig.yml", "--gamma", "srgb"}.
  std::vector<std::string> options;
  /// Finds OpenGL's functions, as glfwGetProcAddress does. Textures need it.
  GlFunction (*gl_loader)(const char* name) = nullptr;
  /// Files loop at their own rate, and the newest pair wins. Otherwise each stored pair comes once.
  bool real_time = false;
};

/// How the frames that a program pushes lie in memory.
struct FrameLayout {
  int width = 0;
  int height = 0;
  std::string pixel_format;  ///< A GenICam, V4L2 or ROS name, as "BayerRG12p".
  std::size_t stride = 0;    ///< Bytes from row to row; 0 for no padding.
};

/// One eye, as RGBA with the top row first.
struct Picture {
  int width = 0;  ///< 0 for the right eye of a lone camera.
  int height = 0;
  int depth = 8;                   ///< Bits a channel: 16 with "--depth 16".
  std::uint8_t* pixels = nullptr;  ///< For host and device output.
  std::size_t stride = 0;
  unsigned texture = 0;  ///< A GL_TEXTURE_2D, for texture output.
};

/// Valid until the pipeline's next `push` or `next`.
struct Pair {
  Picture left;
  Picture right;
  std::uint64_t index = 0;
  /// For device output. Work that you queue on it sees both pictures whole, and ends before the
  /// next pair replaces them.
  CUstream_st* stream = nullptr;
};

/// Turns raw pairs into rectified pictures. Use it from one thread, with the same OpenGL context
/// current throughout, its end included. Failures throw std::runtime_error, with cause and remedy.
class STEREOSCOPE_API Pipeline {
 public:
  /// For one or two sources, as the command line names them. Take pairs with `next`.
  static Pipeline open(const std::vector<std::string>& sources, const Settings& settings = {});
  /// For frames of your own. Hand them over with `push`.
  static Pipeline for_frames(const FrameLayout& layout, const Settings& settings = {});

  Pipeline(Pipeline&& other) noexcept;
  Pipeline& operator=(Pipeline&& other) noexcept;
  ~Pipeline();

  /// Nothing if no pair comes in time, or the source has ended.
  std::optional<Pair> next(std::chrono::milliseconds timeout = std::chrono::seconds(5));
  [[nodiscard]] bool finished() const;

  /// Copies both frames before it returns. It waits for the GPU only for host output, and in
  /// the `host` and `shared` interop modes.
  Pair push(const void* left, const void* right);

  /// The engine, interop mode and demosaic in use, as "cuda/surface/malvar".
  [[nodiscard]] std::string mode() const;

 private:
  class State;
  explicit Pipeline(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace v1
}  // namespace stereoscope
