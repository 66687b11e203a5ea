#include "source/live/v4l2_device.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "io/frames/interleaved_format.hpp"

namespace stereoscope::v4l2 {
namespace {

namespace fs = std::filesystem;

constexpr double exposure_unit_us = 100;

const char* as_text(const std::uint8_t* bytes) { return reinterpret_cast<const char*>(bytes); }

std::string_view remedy_for(int error) {
  switch (error) {
    case EACCES: return "Add yourself to the video group";
    case EBUSY: return "Close the program that is using it";
    case ENOSPC:
      return "Its USB bus is full: use --pixel-format MJPG, a smaller --size or another port";
    case ENOENT:
    case ENODEV: return "Check its cable; `stereoscope list` shows the cameras";
    default: return "Check the settings; `stereoscope list` shows the cameras";
  }
}

std::uint32_t fourcc_code(std::string name) {
  name.resize(4, ' ');
  return v4l2_fourcc(name[0], name[1], name[2], name[3]);
}

std::string fourcc_name(std::uint32_t code) {
  std::string name;
  for (int shift = 0; shift < 32; shift += 8) name += static_cast<char>(code >> shift);
  return std::string(trim(name));
}

}  // namespace

void Device::close(int handle) noexcept { ::close(handle - 1); }

Device::Device(std::string path)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC) + 1) {
  if (!descriptor_) fail("be opened");
  v4l2_capability about{};
  call(VIDIOC_QUERYCAP, &about, "describe itself");
  const std::uint32_t can =
      (about.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? about.device_caps : about.capabilities;
  if ((can & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE)) == 0 ||
      (can & V4L2_CAP_STREAMING) == 0) {
    throw NoVideoError(
        "{} captures no video; a camera often has a second node for metadata. `stereoscope list` "
        "shows the right ones.",
        path_);
  }
  if ((can & V4L2_CAP_VIDEO_CAPTURE) == 0) type_ = V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
  name_ = fmt::format("{} on {}", as_text(about.card), as_text(about.bus_info));
}

std::string Device::identity() const {
  // The two sensors of one module can share a name and a port.
  std::error_code ignored;
  const fs::path node = "/sys/class/video4linux" / fs::canonical(path_, ignored).filename();
  int index = 0;
  std::ifstream(node / "index") >> index;
  return fmt::format("{} ({}, node {})", name_,
                     fs::canonical(node / "device", ignored).filename().string(), index);
}

bool Device::try_call(unsigned long request, void* argument) const {
  while (ioctl(descriptor(), request, argument) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

void Device::call(unsigned long request, void* argument, std::string_view doing) const {
  if (!try_call(request, argument)) fail(doing);
}

void Device::fail(std::string_view doing) const {
  const int error = errno;
  throw Error("{} could not {} ({}). {}.", path_, doing, std::generic_category().message(error),
              remedy_for(error));
}

std::vector<std::string> Device::pixel_formats() const {
  std::vector<std::string> names;
  for (v4l2_fmtdesc format{.type = type_}; try_call(VIDIOC_ENUM_FMT, &format); ++format.index) {
    const std::string name = fourcc_name(format.pixelformat);
    if (pixel_format_named(name) || interleaved_format_named(name) || is_converted(name))
      names.push_back(name);
  }
  return names;
}

void Device::apply_readout(const CameraSettings& settings) const {
  if (settings.trigger == Trigger::software) {
    throw Error(
        {.option = "trigger"},
        "{}: V4L2 has no software trigger. For a wired one, give --trigger line, and the driver's "
        "own control with --set.",
        path_);
  }
  v4l2_format format{.type = type_};
  call(VIDIOC_G_FMT, &format, "read its format");
  // Both kinds of format start with width, height and pixel format.
  v4l2_pix_format& pixels = format.fmt.pix;
  const std::vector<std::string> offered = pixel_formats();
  if (offered.empty())
    throw Error("{} has no Bayer, grey, RGB, YUYV, UYVY or MJPEG format. Use another camera.",
                path_);
  if (!settings.pixel_format.empty()) {
    pixels.pixelformat = fourcc_code(choose_pixel_format(settings, offered, path_));
  } else if (std::ranges::count(offered, fourcc_name(pixels.pixelformat)) == 0) {
    pixels.pixelformat = fourcc_code(offered.front());
  }
  if (const std::optional<Size> size = settings.region ? settings.region->size : settings.size) {
    pixels.width = size->width;
    pixels.height = size->height;
  }
  // Zero asks for the driver's own stride.
  (multi_planar() ? format.fmt.pix_mp.plane_fmt[0].bytesperline : pixels.bytesperline) = 0;
  call(VIDIOC_S_FMT, &format, "set its format");
  if (const std::optional<Region>& region = settings.region) {
    v4l2_selection crop{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                        .target = V4L2_SEL_TGT_CROP,
                        .r = {region->x, region->y, static_cast<std::uint32_t>(region->size.width),
                              static_cast<std::uint32_t>(region->size.height)}};
    if (!try_call(VIDIOC_S_SELECTION, &crop) && (region->x != 0 || region->y != 0)) {
      throw Error({.option = "region"}, "{} cannot crop to {}. Give --size instead of --region.",
                  path_, to_string(*region));
    }
  }
  if (settings.fps) {
    v4l2_streamparm rate{.type = type_};
    rate.parm.capture.timeperframe = {
        1000, static_cast<std::uint32_t>(std::lround(1000 * *settings.fps))};
    // Most CSI cameras have no such call. The rate is read back, and a difference is reported.
    try_call(VIDIOC_S_PARM, &rate);
  }
}

void Device::apply_controls(const CameraSettings& settings) const {
  const auto set = [&](std::initializer_list<std::uint32_t> ids, double value) {
    const std::optional<v4l2_query_ext_ctrl> control = find_control(ids);
    if (!control || (control->flags & V4L2_CTRL_FLAG_READ_ONLY) != 0) return;
    write(*control,
          std::clamp<std::int64_t>(std::llround(value), control->minimum, control->maximum));
  };
  if (settings.exposure_us) {
    const auto automatic = find_control({V4L2_CID_EXPOSURE_AUTO});
    if (automatic && find_control({V4L2_CID_EXPOSURE_ABSOLUTE}))
      write(*automatic, V4L2_EXPOSURE_MANUAL);
    set({V4L2_CID_EXPOSURE_ABSOLUTE}, *settings.exposure_us / exposure_unit_us);
  }
  if (settings.gain) {
    if (const auto automatic = find_control({V4L2_CID_AUTOGAIN})) write(*automatic, 0);
    set({V4L2_CID_GAIN, V4L2_CID_ANALOGUE_GAIN}, *settings.gain);
  }
}

void Device::apply(const Feature& feature) const {
  const v4l2_query_ext_ctrl control = control_named(feature.name);
  std::optional<std::int64_t> value = parse_number<std::int64_t>(feature.value);
  if (const std::optional<bool> on = parse_switch(feature.value); on && !value) value = *on;
  if (control.type == V4L2_CTRL_TYPE_BUTTON) value = 0;
  if (!value || *value < control.minimum || *value > control.maximum) {
    throw Error("{} could not set {} to '{}'. Give a whole number from {} to {}.", path_,
                feature.name, feature.value, control.minimum, control.maximum);
  }
  write(control, *value);
}

void Device::try_apply(const Feature& feature) const {
  log::try_quietly([&] {
    if (control_named(feature.name).type != V4L2_CTRL_TYPE_BUTTON) apply(feature);
  });
}

std::vector<Feature> Device::flips() const {
  std::vector<Feature> features;
  for (const std::uint32_t id : {V4L2_CID_HFLIP, V4L2_CID_VFLIP}) {
    const std::optional<v4l2_query_ext_ctrl> control = find_control({id});
    if (const std::optional<std::int64_t> value = control ? read(*control) : std::nullopt)
      features.push_back({static_cast<const char*>(control->name), std::to_string(*value)});
  }
  return features;
}

CameraState Device::read_state(const CameraSettings& settings) const {
  v4l2_format format{.type = type_};
  call(VIDIOC_G_FMT, &format, "read its format");
  const v4l2_pix_format& pixels = format.fmt.pix;
  CameraState state{.name = name_,
                    .pixel_formats = pixel_formats(),
                    .trigger = settings.trigger.value_or(Trigger::free)};
  state.pixel_format =
      choose_pixel_format(fourcc_name(pixels.pixelformat), state.pixel_formats, path_);
  const std::optional<PixelFormat> interleaved = interleaved_format_named(state.pixel_format);
  const PixelFormat stored = interleaved.value_or(
      pixel_format_named(state.pixel_format).value_or(PixelFormat{Pattern::mono, 16}));
  state.region.size = {static_cast<int>(pixels.width), static_cast<int>(pixels.height)};
  state.format = {
      state.region.size, stored.pattern, stored.bits, stored.packing,
      multi_planar() ? format.fmt.pix_mp.plane_fmt[0].bytesperline : pixels.bytesperline};
  if (interleaved) state.format.size.width *= 2;

  if (v4l2_selection crop{.type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .target = V4L2_SEL_TGT_CROP};
      try_call(VIDIOC_G_SELECTION, &crop)) {
    state.region.x = crop.r.left;
    state.region.y = crop.r.top;
  }
  if (v4l2_streamparm rate{.type = type_}; try_call(VIDIOC_G_PARM, &rate)) {
    const v4l2_fract period = rate.parm.capture.timeperframe;
    if (period.numerator > 0 && period.denominator > 0 && state.trigger == Trigger::free)
      state.fps = static_cast<double>(period.denominator) / period.numerator;
  }
  state.exposure_us = exposure_us();
  if (const auto control = find_control({V4L2_CID_EXPOSURE_ABSOLUTE})) {
    // From zero, no factor would lead up again.
    state.exposure_range_us = {
        exposure_unit_us * std::max(1.0, static_cast<double>(control->minimum)),
        exposure_unit_us * static_cast<double>(control->maximum)};
  }
  state.gain = value_of({V4L2_CID_GAIN, V4L2_CID_ANALOGUE_GAIN}, 1);
  for (const Feature& feature : settings.features) {
    const std::optional<std::int64_t> value = read(control_named(feature.name));
    state.features.push_back({feature.name, value ? std::to_string(*value) : ""});
  }
  return state;
}

std::optional<double> Device::exposure_us() const {
  return value_of({V4L2_CID_EXPOSURE_ABSOLUTE}, exposure_unit_us);
}

std::optional<double> Device::value_of(std::initializer_list<std::uint32_t> ids,
                                       double unit) const {
  const std::optional<v4l2_query_ext_ctrl> control = find_control(ids);
  const std::optional<std::int64_t> value = control ? read(*control) : std::nullopt;
  return value ? std::optional(unit * static_cast<double>(*value)) : std::nullopt;
}

std::optional<v4l2_query_ext_ctrl> Device::find_control(
    std::initializer_list<std::uint32_t> ids) const {
  for (const std::uint32_t id : ids) {
    if (v4l2_query_ext_ctrl control{.id = id}; try_call(VIDIOC_QUERY_EXT_CTRL, &control))
      return control;
  }
  return std::nullopt;
}

v4l2_query_ext_ctrl Device::control_named(const std::string& name) const {
  for (v4l2_query_ext_ctrl control{.id = V4L2_CTRL_FLAG_NEXT_CTRL};
       try_call(VIDIOC_QUERY_EXT_CTRL, &control); control.id |= V4L2_CTRL_FLAG_NEXT_CTRL) {
    const bool usable =
        (control.flags & (V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_HAS_PAYLOAD)) == 0 &&
        control.type != V4L2_CTRL_TYPE_CTRL_CLASS;
    if (usable && squash(control.name) == squash(name)) return control;
  }
  throw Error({.option = "set"}, "{} has no control {}. `v4l2-ctl --list-ctrls` lists them.", path_,
              name);
}

std::optional<std::int64_t> Device::read(const v4l2_query_ext_ctrl& control) const {
  v4l2_ext_control item{.id = control.id};
  v4l2_ext_controls list{.count = 1, .controls = &item};
  if (!try_call(VIDIOC_G_EXT_CTRLS, &list)) return std::nullopt;
  return control.type == V4L2_CTRL_TYPE_INTEGER64 ? std::int64_t{item.value64}
                                                  : std::int64_t{item.value};
}

void Device::write(const v4l2_query_ext_ctrl& control, std::int64_t value) const {
  v4l2_ext_control item{.id = control.id};
  if (control.type == V4L2_CTRL_TYPE_INTEGER64) {
    item.value64 = value;
  } else {
    item.value = static_cast<std::int32_t>(value);
  }
  v4l2_ext_controls list{.count = 1, .controls = &item};
  call(VIDIOC_S_EXT_CTRLS, &list, fmt::format("set {}", static_cast<const char*>(control.name)));
}

}  // namespace stereoscope::v4l2
