#pragma once

#include <functional>
#include <vector>

#include "apps/bench/bench.hpp"
#include "apps/viewer/painter.hpp"
#include "capture/capture_core.hpp"
#include "compute/gl/queue.hpp"

// What the suites share.
namespace stereoscope::bench {

/// Every time that was measured, in milliseconds.
class Samples {
 public:
  void add(Duration duration) { values_.push_back(to_milliseconds(duration)); }

  [[nodiscard]] std::size_t count() const { return values_.size(); }
  /// These give 0 with no samples.
  [[nodiscard]] double percentile(double share) const;
  [[nodiscard]] double mean() const;
  /// Leaves out those of the warm-up.
  void keep_last(std::size_t count) {
    values_.erase(values_.begin(), values_.end() - static_cast<std::ptrdiff_t>(count));
  }

 private:
  std::vector<double> values_;
};

/// How one turn follows another: at once, or as a camera's pairs do at 60 a second.
enum class Pace { back_to_back, camera };

/// Warms up, then calls `once(turn)` for as long as the options say; it gives the time it took.
Samples repeat(const Options& options, const std::function<Duration(std::size_t)>& once,
               Pace pace = Pace::back_to_back);

/// Whether --rows lets this row run.
bool is_wanted(const Options& options, std::string_view row);

template <typename Work>
Duration time(const Work& work) {
  const TimePoint start = Clock::now();
  work();
  return Clock::now() - start;
}

/// Limits the threads of OpenCV, and so of the cpu engine, while it lives.
class ThreadLimit : Immovable {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit() override;

 private:
  int before_;
};

/// A capture of this source into the current context's textures, as the window's is.
StereoCapture capture_of(std::unique_ptr<FrameSource> source, std::optional<EngineKind> engine);

/// A 1920x1080 surface that is drawn on as the window is, and never swapped.
class Canvas {
 public:
  /// Blocks until the drawing is done.
  void draw(const EyeTextures& eyes);
  /// From the raw pair to both eyes drawn.
  Duration show(StereoPipeline& pipeline, const FramePair& pair);
  /// Throws, naming `row`, unless what was last drawn shows these pictures.
  void check(std::string_view row, const std::array<Image, max_eyes>& eyes) const;

 private:
  static constexpr Size size{1920, 1080};

  gl::Framebuffer framebuffer_{size};
  Painter painter_;
  gl::Queue queue_;
};

}  // namespace stereoscope::bench
