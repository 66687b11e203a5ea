#include "os/advice.hpp"

namespace stereoscope::advice {

constexpr std::string_view draw_on_nvidia_gpu =
    "set __NV_PRIME_RENDER_OFFLOAD=1 and __GLX_VENDOR_LIBRARY_NAME=nvidia";
constexpr std::string_view find_a_display = "Set DISPLAY, or run under xvfb-run";
constexpr std::string_view allow_vsync =
    "Unset __GL_SYNC_TO_VBLANK and vblank_mode, and allow vsync in the driver's and the "
    "compositor's settings";
constexpr std::string_view install_ffmpeg = "Install it (apt install ffmpeg) and check PATH";
constexpr std::string_view temporary_folder_variable = "TMPDIR";
constexpr std::string_view two_cameras = "/dev/video0 /dev/video2";

}  // namespace stereoscope::advice
