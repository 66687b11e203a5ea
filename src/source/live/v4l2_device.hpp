#pragma once

#include <linux/videodev2.h>

#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/unique_handle.hpp"
#include "source/live/camera.hpp"

namespace stereoscope::v4l2 {

/// For a node that is no camera, such as a camera's second one for metadata.
struct NoVideoError : Error {
  using Error::Error;
};

/// An open capture device, single- or multi-planar, and its formats and controls.
class Device {
 public:
  explicit Device(std::string path);

  [[nodiscard]] int descriptor() const { return descriptor_.get() - 1; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] v4l2_buf_type type() const { return type_; }
  [[nodiscard]] bool multi_planar() const { return type_ == V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE; }

  /// False on failure, with errno set.
  bool try_call(unsigned long request, void* argument) const;
  void call(unsigned long request, void* argument, std::string_view doing) const;
  /// Throws for errno.
  [[noreturn]] void fail(std::string_view doing) const;

  /// Those that can be shown.
  [[nodiscard]] std::vector<std::string> pixel_formats() const;
  /// The driver takes the nearest that it can do.
  void apply_readout(const CameraSettings& settings) const;
  void apply_controls(const CameraSettings& settings) const;
  void apply(const Feature& feature) const;
  /// For before the readout: it leaves out buttons, and passes over a refusal.
  void try_apply(const Feature& feature) const;
  [[nodiscard]] std::optional<double> exposure_us() const;
  /// Its mirrors, as features.
  [[nodiscard]] std::vector<Feature> flips() const;
  /// `format` is that of the driver's buffers; for YUV and JPEG, only its size and stride count.
  /// With Y8I and its kin, it is twice as wide as the region.
  [[nodiscard]] CameraState read_state(const CameraSettings& settings) const;

 private:
  // One more than the descriptor, as zero is a valid one.
  static void close(int handle) noexcept;

  [[nodiscard]] std::optional<v4l2_query_ext_ctrl> find_control(
      std::initializer_list<std::uint32_t> ids) const;
  /// Of the first of these controls that it has.
  [[nodiscard]] std::optional<double> value_of(std::initializer_list<std::uint32_t> ids,
                                               double unit) const;
  [[nodiscard]] v4l2_query_ext_ctrl control_named(const std::string& name) const;
  [[nodiscard]] std::optional<std::int64_t> read(const v4l2_query_ext_ctrl& control) const;
  void write(const v4l2_query_ext_ctrl& control, std::int64_t value) const;

  std::string path_;
  UniqueHandle<int, close> descriptor_;
  std::string name_;  ///< With the port that it is plugged into.
  v4l2_buf_type type_ = V4L2_BUF_TYPE_VIDEO_CAPTURE;
};

bool is_jpeg(std::string_view pixel_format);
/// Whether frames of this format are converted to RGB on the CPU.
bool is_converted(std::string_view pixel_format);

/// Converts one camera's frames to RGB.
class Converter {
 public:
  /// False for a damaged JPEG.
  bool to_rgb(std::string_view pixel_format, std::span<const std::uint8_t> bytes,
              const RawFormat& stored, std::uint8_t* rgb);

 private:
  bool decode(std::span<const std::uint8_t> bytes, Size size, std::uint8_t* rgb);

  std::string scratch_;
  std::uint8_t recent_flaws_ = 0;  ///< A bit for each of the last frames.
  bool warned_of_flaws_ = false;
};

}  // namespace stereoscope::v4l2
