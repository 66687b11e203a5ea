#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "image/frame.hpp"
#include "source/camera_settings.hpp"

namespace stereoscope {

struct Grab {
  /// After `changed`, the camera is configured and started again, which gives its new state.
  enum class Result { nothing, frame, damaged, too_short, mistimed, no_buffer, ended, changed };

  Result result = Result::nothing;
  Frame frame;
};

/// One open camera, for one thread at a time. Any call may block for seconds on a camera that is
/// gone, and then throws.
class Camera : Immovable {
 public:
  /// The most buffers of the pool that it holds.
  static constexpr std::size_t most_buffers = 4;

  /// The same whenever this camera is opened, and no other's.
  [[nodiscard]] virtual std::string identity() const = 0;
  /// While it streams, only exposure and gain may differ from before.
  virtual CameraState configure(const CameraSettings& settings) = 0;
  /// Sets nothing else, so that it is quick enough between frames. Gives the exposure that the
  /// camera then has, if it has such a control.
  virtual std::optional<double> set_exposure(double /*microseconds*/) { return std::nullopt; }
  virtual void start(FramePool& pool) = 0;
  /// Gives back every buffer. Never throws.
  virtual void stop() = 0;
  /// Waits for a frame until `deadline`, and never for the pool.
  virtual Grab next(FramePool& pool, TimePoint deadline) = 0;
  virtual void fire_trigger() = 0;
  /// What to do about many damaged frames.
  [[nodiscard]] virtual std::string remedy_for_damage() const = 0;
  /// Whether its frames come back by themselves, so that opening it again would not help.
  [[nodiscard]] virtual bool may_fall_silent() const { return false; }
};

/// Opens the same camera each time it is called, or throws.
using CameraOpener = std::function<std::unique_ptr<Camera>()>;

struct FoundCamera {
  std::string source;  ///< As the command line takes it.
  std::string name;
  std::vector<std::string> pixel_formats;
  std::string problem;  ///< Why its formats could not be read.
};

/// Of `offered`, the one that `wanted` names, in any family's spelling. Throws, listing them.
std::string choose_pixel_format(const std::string& wanted, const std::vector<std::string>& offered,
                                std::string_view camera);

/// The same, but a mirror or an offset among the settings' features may have renamed the mosaic.
std::string choose_pixel_format(const CameraSettings& settings,
                                const std::vector<std::string>& offered, std::string_view camera);

/// An address, serial number or name. Only the last two search the network.
CameraOpener aravis_opener(const std::string& id);
/// Searches the network.
std::vector<FoundCamera> find_aravis_cameras();

CameraOpener v4l2_opener(const std::string& path);
std::vector<FoundCamera> find_v4l2_cameras();

/// Nothing unless the source is rtsp://, rtsps:// or gst:.
std::optional<CameraOpener> stream_opener(const std::string& source,
                                          std::optional<Pattern> pattern);

/// Nothing unless the source names a camera. `pattern` is the user's, which keeps a stream raw.
std::optional<CameraOpener> opener_for(const std::string& source,
                                       std::optional<Pattern> pattern = {});

}  // namespace stereoscope
