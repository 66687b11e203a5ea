#pragma once

#include <arv.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/error.hpp"
#include "source/live/camera.hpp"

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

  [[nodiscard]] bool is_gige() const { return arv_camera_is_gv_device(camera()) != 0; }
  [[nodiscard]] bool has(const char* feature) const;
  /// Null if there is none.
  [[nodiscard]] ArvGcFeatureNode* find(const char* feature) const;
  // These take a feature of any fitting type, and give nothing if it is missing or unreadable.
  [[nodiscard]] std::optional<std::string> text(const char* feature) const;
  [[nodiscard]] std::optional<double> number(const char* feature) const;
  [[nodiscard]] std::optional<std::int64_t> whole_number(const char* feature) const;
  [[nodiscard]] std::optional<bool> is_on(const char* feature) const;

  /// Writes nothing if the camera has that value, as writing may reset other features.
  void apply(const Feature& feature) const;
  /// Gives whether it worked.
  bool try_apply(const Feature& feature) const;  // NOLINT(*-nodiscard): most callers go on anyway
  /// Vendor, model and serial number; or its address, if it has no serial number.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] std::vector<std::string> pixel_formats() const;

 private:
  void check(const Failure& failure, std::string_view doing) const;

  Owned<ArvCamera> camera_;
  std::string name_;
};

/// Takes over a list from one of Aravis's `dup` functions.
inline std::vector<std::string> take_names(const char** names, guint count) {
  const std::unique_ptr<const char*, void (*)(gpointer)> owner(names, g_free);
  return {names, names + count};
}

/// Throws if no camera answers to `id`. With `usb_only`, the network is not searched.
Features connect(const std::string& id, bool usb_only = false);

// Our settings, as a GenICam camera's features.

/// For a camera that is stopped. The result is the same if it already has some of them.
void apply_all(const Features& camera, const CameraSettings& settings);
/// Exposure and gain, which may change while it streams.
void apply_exposure(const Features& camera, const CameraSettings& settings);
std::optional<double> read_exposure_us(const Features& camera);
CameraState read_state(const Features& camera, const CameraSettings& settings);

/// The features that decide what a frame shows and when it is taken, whoever set them. A camera
/// forgets them when it loses power.
std::vector<Feature> read_readout(const Features& camera);
void restore_readout(const Features& camera, const std::vector<Feature>& readout);

}  // namespace stereoscope::aravis
