#pragma once

#include <arv.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/error.hpp"
#include "live/camera.hpp"

// Aravis's objects and errors, the C++ way.
namespace stereoscope::aravis {

struct Unreference {
  void operator()(void* object) const { g_object_unref(object); }
};

template <typename Object>
using Owned = std::unique_ptr<Object, Unreference>;

/// Receives a call's GError.
class Failure : Immovable {
 public:
  ~Failure() override { g_clear_error(&error_); }

  GError** out() { return &error_; }
  [[nodiscard]] const char* message() const {
    return error_ != nullptr ? error_->message : nullptr;
  }

 private:
  GError* error_ = nullptr;
};

inline std::string text_of(const char* text) { return text != nullptr ? text : ""; }

/// A camera's features. Errors name the camera and what was being done.
class Features {
 public:
  Features(Owned<ArvCamera> camera, std::string name)
      : camera_(std::move(camera)), name_(std::move(name)) {}

  [[nodiscard]] ArvCamera* camera() const { return camera_.get(); }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Calls one of the arv_camera functions, adding its first and last arguments.
  template <typename Function, typename... Arguments>
  auto call(std::string_view doing, Function function, Arguments... arguments) const {
    Failure failure;
    if constexpr (std::is_void_v<decltype(function(camera(), arguments..., failure.out()))>) {
      function(camera(), arguments..., failure.out());
      check(failure, doing);
    } else {
      auto result = function(camera(), arguments..., failure.out());
      check(failure, doing);
      return result;
    }
  }

  /// Pixel format, region and trigger, which a camera accepts only while it is stopped.
  void apply_layout(const CameraSettings& settings) const;
  void apply_rate(const CameraSettings& settings) const;
  void apply_exposure(const CameraSettings& settings) const;
  void apply(const Feature& feature) const;
  /// Vendor, model and serial number; or its address, if it has no serial number.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] CameraState read_state(const CameraSettings& settings) const;
  [[nodiscard]] std::vector<std::string> pixel_formats() const;

 private:
  void check(const Failure& failure, std::string_view doing) const;
  [[nodiscard]] bool has(const char* feature) const;
  [[nodiscard]] ArvGcFeatureNode* node(const std::string& feature) const;
  using ReadBounds = void (*)(ArvCamera*, double*, double*, GError**);
  using Write = void (*)(ArvCamera*, double, GError**);
  void set_within_bounds(std::string_view what, ReadBounds read_bounds, Write write,
                         double value) const;
  void apply_trigger(Trigger trigger) const;
  [[nodiscard]] Trigger read_trigger() const;

  Owned<ArvCamera> camera_;
  std::string name_;
};

/// Throws if no camera answers to `id`.
Features connect(const std::string& id);

}  // namespace stereoscope::aravis
